package redact_test

import (
	"encoding/base64"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"safety-net/core/redact"
	"safety-net/core/redact/redacttest"
)

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func TestCommonKindsAreMasked(t *testing.T) {
	random := newRandom()
	for _, kind := range redacttest.Kinds {
		tried, missed := 0, 0
		for index := range redacttest.Outputs {
			for range 20 {
				credential, core := kind.Make(random)
				output, findable := kind.Printed(index, credential)
				if !findable {
					continue
				}
				tried++
				if masked, _ := (redact.Detector{}).Masked(output); strings.Contains(masked, core) {
					missed++
					t.Log(masked)
				}
			}
		}
		// Now and then a random text reads like words.
		if missed*50 > tried {
			t.Errorf("%s: missed %d of %d", kind.Variable, missed, tried)
		}
	}
}

// In each output, «NAME» stands for a random value that must be masked under that name.
var leaks = []string{
	"server --db postgres://app:«password»@db.internal/shop", "redis://:«password»@cache:6379/0",
	"origin https://«token»@github.com/a/b (fetch)", "GET /me Authorization: Bearer «Authorization»",
	"Environment=DB_PASSWORD=«DB_PASSWORD»", `{"apiKey":"«apiKey»","n":1}`, `{\"client_secret\": \"«client_secret»\"}`,
	"mysql -u root -p«password» app", "web --password=«password» -v", "web --api-key «api-key» -v",
	"curl -u me:«password» h", "Server=h;Uid=me;Pwd=«Pwd»;Encrypt=true", "machine h\n  login me\n  password «password»",
	"//npm.example.com/:_authToken=«_authToken»", "Set-Cookie: id=«Set-Cookie»; Path=/", "X-Api-Key: «X-Api-Key»",
	"GET /v1?key=«key»&n=1", "GET /v1?access_token=«access_token» 200", "<password>«password»</password>",
	`<add key="ApiKey" value="«ApiKey»"/>`, "define( 'DB_PASSWORD', '«DB_PASSWORD»' );", "requirepass «requirepass»",
	"'secret' => '«secret»',", `token := "«token»"`, "spring.datasource.password=«spring.datasource.password»",
	"aws_secret_access_key = «aws_secret_access_key»", "api_token    «api_token»", "Your token is «token».",
	`{"auths":{"h":{"auth":"«auth»"}}}`, "client-key-data: «client-key-data»", "ENV NPM_TOKEN «NPM_TOKEN»",
	"token:«token»", "connecting with key «key»", "app:«password»@tcp(db:3306)/shop",
	`"A=1\nTOKEN=«TOKEN»\nB=2"`, `{"Name": "DB_PASSWORD", "Value": "«DB_PASSWORD»"}`,
}

func TestCredentialsInContext(t *testing.T) {
	random := newRandom()
	for _, marked := range leaks {
		before, rest, _ := strings.Cut(marked, "«")
		name, after, _ := strings.Cut(rest, "»")
		want := before + "<redacted:" + name + ">" + after
		got, names := redact.Detector{}.Masked(before + redacttest.Random(random, 'a', 36) + after)
		if got != want || !slices.Equal(names, []string{name}) || !slices.Equal(redact.MasksIn(got), names) {
			t.Errorf("%s\n got %s", want, got)
		}
		if again, _ := (redact.Detector{}).Masked(got); again != got {
			t.Errorf("%s\n a second pass gave %s", got, again)
		}
	}
}

func TestChosenPasswordsAreMasked(t *testing.T) {
	for _, output := range []string{
		"DB_PASSWORD=«»", "password: «»", `"password": "«»"`, "mysql://me:«»@db/x", "mysql -p«» app", "web --password «»",
	} {
		for _, chosen := range []string{"hunter2", "Summer2026!", "Tr0ub4dor-3"} {
			if got, _ := (redact.Detector{}).Masked(strings.Replace(output, "«»", chosen, 1)); strings.Contains(got, chosen) {
				t.Errorf("%s is not masked", got)
			}
		}
	}
}

func TestLookAlikesAreLeftAlone(t *testing.T) {
	random := newRandom()
	fill := strings.NewReplacer("HEX", redacttest.Random(random, 'h', 40), "ANY", redacttest.Random(random, 'a', 36))
	for _, output := range []string{
		"commit HEX", `"integrity": "sha512-ANYANY=="`, "image@sha256:HEX", "request id ANY", "cache key: HEX",
		`"key": "ANY"`, `"nextPageToken": "ANY"`, "PUBLIC_KEY=ANY", "NEXT_PUBLIC_API_KEY=ANY", "token_id=ANY",
		"ssh-ed25519 ANYANY me@host", "const token = request.headers.authorization;", "apiKey = process.env.API_KEY",
		"password: hashedPassword2", "password = getPassword(user1)", "token: string;", "secret: cfg.s3SecretAccessKey",
		"API_KEY=your-api-key-here", "API_KEY=<key>", "TOKEN=${GITHUB_TOKEN}", "token: ${{ secrets.NPM_TOKEN }}",
		"POSTGRES_PASSWORD=postgres", "postgres://postgres:postgres@localhost/app", "mysql://user:password@host/db",
		"amqp://guest:guest@mq", "DB_PASSWORD=changeme", "PASSWORD=********", "ghp_" + strings.Repeat("x", 36),
		"AKIA" + "IOSFODNN7EXAMPLE", "Authorization: Bearer $TOKEN", "Authorization: Bearer <token>", "MAX_TOKENS=4096",
		"PASSWORD_FILE=/run/secrets/db1", "--- PASS: TestLogin2 (0.01s)", "the password is incorrect", "PWD=/srv/app2",
		"http://localhost:3000/@vite/client", "git@github.com:a/b.git", "npm_config_user_agent_for_the_install=1",
		"task-runner-for-the-whole-build-pipeline", "sk-button-primary-large-rounded-outline", "docker run -u 1000:1000 x",
		`if strings.HasPrefix(pem, "-----BEGIN ` + `PRIVATE KEY-----") {`, "mysql -p app",
		"session=3f2b8c1e-9d4a-4c7b-8e2f-1a6d5c9b0e73",
	} {
		output = fill.Replace(output)
		if got, _ := (redact.Detector{}).Masked(output); got != output {
			t.Errorf("%s\n got %s", output, got)
		}
	}
}

func TestDeclaredTakesAnyLiteral(t *testing.T) {
	for text, want := range map[string]bool{
		"//h/:_authToken=abc": true, `{"env":{"API_KEY":"placeholder"}}`: true, "export DB_PASSWORD=plain": true,
		"//h/:_authToken=${NPM_TOKEN}": false, "export TOKEN=$(pass show x)": false, "PasswordAuthentication no": false,
		"engine-strict=true\nalways-auth=true": false, "IdentityFile ~/.ssh/id_rsa": false, `{"API_KEY":""}`: false,
	} {
		if got := len(redact.Detector{Reach: redact.Declared}.Find(text)) > 0; got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestKnownValues(t *testing.T) {
	key := redacttest.Random(newRandom(), 'a', 36)
	var known redact.Known
	for name, value := range map[string]string{
		"KEY": key, "PASS": `p@ss/w"rd9`, "SHORT": "hunter2", "PEM": "-----BEGIN X-----\n" + strings.ToUpper(key) + "\n",
		"DEFAULT": "postgres", "EXAMPLE": "your-key-here", "WORD": "staging", "NUMBER": "300000",
	} {
		known.Add(name, value)
	}
	d := redact.Detector{Known: &known}
	for output, want := range map[string]string{
		"using " + key + ".": "using <redacted:KEY>.", "x" + key + key: "x<redacted:KEY><redacted:KEY>",
		"token: " + key: "token: <redacted:KEY>", key[:30] + "…": "<redacted:KEY>…", key[:8] + "…": key[:8] + "…",
		`p@ss/w"rd9 p@ss/w\"rd9 p%40ss%2Fw%22rd9`: "<redacted:PASS> <redacted:PASS> <redacted:PASS>",
		"hunter2 hunter22":                        "<redacted:SHORT> hunter22",
		"2: " + strings.ToUpper(key):              "2: <redacted:PEM>",
		"postgres your-key-here staging 300000":   "postgres your-key-here staging 300000",
	} {
		if got, _ := d.Masked(output); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for _, before := range []string{"", "a", "ab"} {
		if _, names := d.Masked(base64.StdEncoding.EncodeToString([]byte(before + key + "\n"))); len(names) != 1 {
			t.Errorf("after %q, base64 hid the value", before)
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, text := range slices.Concat(leaks, commands) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, reach := range []redact.Reach{redact.Likely, redact.Declared, redact.Possible} {
			end := 0
			for _, m := range (redact.Detector{Reach: reach}).Find(text) {
				if m.From < end || m.To <= m.From || m.To > len(text) || len(redact.MasksIn(m.Mask())) != 1 {
					t.Fatalf("%q: %+v", text, m)
				}
				end = m.To
			}
		}
	})
}

func BenchmarkMasked(b *testing.B) {
	const page = "src/auth/session.ts:41:  const token = await readToken(request.headers.authorization);\n" +
		"ok  \texample.com/shop/internal/orders\t0.412s\n" +
		"2027-01-02T09:14:07Z INFO GET https://api.example.com/v1/items?page=2 200 in 13 ms\n" +
		"3b18e512dba79e4c8300dd08aeb37f8e728b8dad Round prices before they are added up\n" +
		"    for (const item of order.items) { total += item.price * item.quantity; }\n"
	inputs := [][2]string{{"10KB", strings.Repeat(page, 10_000/len(page))}, {"4MB", strings.Repeat(page, 10_000)}}
	// Text made of nothing but cues must still take linear time.
	for _, cue := range []string{
		"mysql ", "key=", `key="`, "key: ", "://", "echo ", "sk-", "cookie: ", "-----BEGIN PRIVATE KEY-----",
	} {
		inputs = append(inputs, [2]string{cue, strings.Repeat(cue, 100_000)})
	}
	random := newRandom()
	var values []string
	for range 20 {
		values = append(values, redacttest.Random(random, 'a', 36))
	}
	for _, input := range inputs {
		b.Run(input[0], func(b *testing.B) {
			b.SetBytes(int64(len(input[1])))
			for b.Loop() {
				var known redact.Known
				for _, value := range values {
					known.Add("KEY", value)
				}
				redact.Detector{Known: &known}.Masked(input[1])
			}
		})
	}
}
