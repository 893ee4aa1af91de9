package redact_test

import (
	"encoding/json"
	"strings"
	"testing"

	"safety-net/core/redact"
)

// In each command, «…» marks what must be hidden. All else must stay.
var commands = []string{
	`API_TOKEN=«abc» npm test`, `export DB_PASSWORD=«"two words"»; ls`, `DATABASE_URL=«postgres://u:p@h/db» rails s`,
	`tool --token=«abc» --verbose`, `tool --password «hunter2» x`, `tool --client-secret «'a b'»`, `tool --api-key «k»`,
	`mysql -u root -p«hunter2» app`, `mysql -p«'a b'» app`, `mysql -p app`, `mysqldump -h db -P 3306 -p«x» app`, `/usr/bin/mysql -p«x»`,
	`docker login -u me -p «hunter2» registry`, `az login --service-principal -u id -p «x»`, `helm registry login -p «x» host`,
	`docker login --password-stdin`, `docker run -p 80:80 -u 1000:1000 nginx`, `docker login x; mkdir -p a/b`,
	`sshpass -p «hunter2» ssh host`, `sshpass -p«x» ssh -p 22 host`, `sshpass -p «x» ssh host mkdir -p a`, `redis-cli -a «x» ping`,
	`curl -d '{"user":"me","password":"«hunter2»"}' x`, `curl -d "{\"api_key\": \"«a b»\"}" x`, `curl -d '{"password":"«a\"b»","n":1}'`,
	`curl -d '{"password":«123456»}'`, `curl -d 'user=me&password=«x»&n=1'`,
	`curl -H 'Authorization: «Bearer abc»' x`, `curl -H "X-API-Key: «abc»" x`, `curl -H 'Cookie: «a=1; b=2»'`,
	`curl -u «me:pw» x`, `curl -u«me:pw» x`, `curl --user=«me:pw» x`, `git clone https://«me:pw»@host/repo`, `git clone ssh://git@host/repo`,
	`curl 'https://h/f?sig=«abc»&v=1'`, `echo «ghp_0123456789abcdefghijklmnopqrstuvwxyz»`, `echo «AKIAIOSFODNN7EXAMPLE»`,
	`echo «eyJhbGciOiJIUzI1NiJ9.eyJhIjoxfQ.c2lnbmF0dXJl»`, "echo '«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----»' > k",
	`psql -c "ALTER USER me PASSWORD «'x'»"`, `aws configure set aws_secret_access_key «abc»`, `gh secret set NAME --body «abc»`,
	`openssl enc -pass «pass:x»`, `mysql -e "a; b" -p«x»`, "mysql -u me \\\n  -p«x»", `mysql zip -p«x» 2>&1`, `curl -d '{"password":"","n":"x"}'`,
	`ssh h 'mysql -p«x»; mkdir -p a'`, `sshpass -p «x» ssh h mysql -p«y»`, `mysql.exe -p«x»`, `smbclient -U «me%pw» //host/share`,
	`git commit -m 'fix the password form'`, `ssh -p 22 host`, `mkdir -p login`, `grep -r token src`, `git push -u origin main`,
	`htpasswd -b .htpasswd me «hunter2»`, `htpasswd -nbB -C 10 me «'a b'» > auth; ls x`, `sudo htpasswd -c -b f me «x» 2>/dev/null`, `htpasswd -c f me`,
	`docker run httpd htpasswd -Bbn me «x» | tee f`, `mosquitto_passwd -b f me «x»`, `rabbitmqctl add_user me «x»`, `cat .htpasswd b`,
	`echo «hunter2» | docker login -u me --password-stdin`, `echo «'me:x'» | sudo chpasswd`, `printf '%s' «x» | sudo -S ls`, `echo x | sort -S 1G`,
	`echo "$PW" | docker login --password-stdin`,
	`DB_PASSWORD = "«x»"`, `const apiKey = '«x»'`, `let token: string = "«x»"`, `os.environ["API_KEY"] = "«x»"`,
	`sqlcmd "Server=h;Uid=me;Pwd=«x»;"`, `PWD=/srv OLDPWD=/ make`, `echo 'machine h password «x»' > ~/.netrc`,
	`echo machine h login me password «x»`, `psql postgres://«me:a/b»@h/db`, `curl http://h:80/@me`,
	`npm config set //registry.npmjs.org/:_authToken «x»`, `echo «x» | wrangler secret put NAME`,
	`printf «x» | gh secret set NAME`, `curl -b «session=x» h`, `curl -b cookies.txt h`, `curl --cookie «'a=1; b=2'» h`,
	`curl https://hooks.slack.com/services/«T0/B0/abcdefghijklmnop»`, `P=«x»; mysql -p«"$P"» app`,
	`A=«x»; B=«$A»; echo "$B" | docker login --password-stdin`, `P=$(cat f); mysql -p«$P»`, `setx API_TOKEN «x»`,
	`$env:API_TOKEN = '«x»'`, `ConvertTo-SecureString «'x'» -AsPlainText`, `define('DB_PASSWORD', '«x»')`,
	`<password>«x»</password>`, `CREATE USER me IDENTIFIED BY «'x'»`, `if token == other`,
	`git push -u origin main:main`, `grep login -p src`,
}

func TestText(t *testing.T) {
	for _, marked := range commands {
		var want strings.Builder
		for i, part := range strings.FieldsFunc(" "+marked, func(r rune) bool { return r == '«' || r == '»' }) {
			want.WriteString([]string{part, redact.Mask}[i%2])
		}
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		if got := redact.Text(text); got != want.String()[1:] {
			t.Errorf("%s\n got %s", marked, got)
		} else if again := redact.Text(got); again != got {
			t.Errorf("%s\n a second pass gave %s", marked, again)
		}
	}
}

func TestCutRedactsFirst(t *testing.T) {
	got, shortened := redact.Cut("echo ghp_0123456789abcdefghijklmnopqrstuvwxyz é", 17)
	if got != "echo <redacted> " || !shortened {
		t.Errorf("got %q, %v", got, shortened)
	}
}

func TestPrintable(t *testing.T) {
	const hostile = "a\x1b[2J\r\u009b\u202eé"
	if got, want := redact.Printable(hostile), `a\x1b[2J\r\u009b\u202eé`; got != want {
		t.Errorf("got %s", got)
	}
	if got := redact.PrintableLines("a\tb\r\nc\rd\x1b\n"); got != "a\tb\r\nc\\rd\\x1b\n" {
		t.Errorf("got %q", got)
	}
	data, _ := json.Marshal(hostile)
	var back string
	if got := redact.PrintableJSON(string(data)); got != redact.Printable(got) || json.Unmarshal([]byte(got), &back) != nil || back != hostile {
		t.Errorf("got %q", got)
	}
}

func FuzzText(f *testing.F) {
	for _, command := range commands {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if changed, hidden := redact.Text(text) != text, redact.Values(text); changed && len(hidden) == 0 {
			t.Errorf("%q changed, with nothing hidden", text)
		}
	})
}
