package destination

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"safety-net/core/host/paths"
	"safety-net/core/internal/effect"
	"safety-net/core/internal/trace"
	"safety-net/core/support/word"
)

// platforms are the tools that remember a context, a profile or a project.
var platforms = []finder{
	{"kubectl oc k kubectx kubens helm skaffold tilt flux istioctl kapp", kubeContext},
	{"helmfile", helmfile},
	{"gcloud gsutil bq", googleProject},
	{"az", azureSubscription},
	{"terraform tofu opentofu terragrunt", terraformWorkspace},
	{"pulumi", pulumiStack},
	{"fly flyctl", flyApp},
	{"firebase", firebaseProject},
	{"heroku", herokuApp},
	{"railway", railwayEnvironment},
	{"eb", beanstalkEnvironment},
	{"azd", azureEnvironment},
	{"awslocal cdklocal tflocal samlocal", emulator},
}

func emulator(s search) []effect.Target {
	return one(s.target.Or(effect.Target{Host: "localhost"}))
}

// kubeContext reads kubectl's files, of which the first to set a thing counts.
func kubeContext(s search) []effect.Target {
	t := s.target
	t.Context = cmp.Or(t.Context, s.selected.Context)
	t.Namespace = cmp.Or(t.Namespace, s.selected.Namespace)
	given := cmp.Or(s.line.Value("--kubeconfig"), s.variable("KUBECONFIG"))
	files := strings.FieldsFunc(given, func(r rune) bool { return r == ';' || r == ':' && !paths.HasDrive(given) })
	if given == "" {
		files = []string{s.Home() + "/.kube/config"}
	}
	for _, file := range files {
		var config struct {
			Current  string `yaml:"current-context"`
			Contexts []struct {
				Name    string
				Context struct{ Cluster, Namespace string }
			}
		}
		_ = yaml.Unmarshal([]byte(s.read(s.Host().ExpandHome(file))), &config) // What cannot be read says nothing.
		t.Context = cmp.Or(t.Context, config.Current)
		for _, c := range config.Contexts {
			if c.Name == t.Context {
				t = t.Or(effect.Target{Namespace: c.Context.Namespace, Alias: c.Context.Cluster})
			}
		}
	}
	if len(files) == 1 && given != "" {
		t.Alias = strings.TrimSpace(t.Alias + " " + path.Base(given))
	}
	return one(t)
}

// helmfile has environments of its own, and deploys them to kubectl's cluster.
func helmfile(s search) []effect.Target {
	t := s.target
	s.target.Context = s.line.Value("--kube-context")
	t.Alias = kubeContext(s)[0].Context
	return one(t)
}

func googleProject(s search) []effect.Target {
	t, folder := s.target.Or(s.selected), cmp.Or(s.variable("CLOUDSDK_CONFIG"), s.Home()+"/.config/gcloud")
	if t.Context == "" {
		active := cmp.Or(s.variable("CLOUDSDK_ACTIVE_CONFIG_NAME"), strings.TrimSpace(s.read(folder+"/active_config")))
		t.Alias = active
		t.Context = setting(s.read(folder+"/configurations/config_"+cmp.Or(active, "default")), "core", "project")
	}
	return one(t)
}

func azureSubscription(s search) []effect.Target {
	t, folder := s.target.Or(s.selected), cmp.Or(s.variable("AZURE_CONFIG_DIR"), s.Home()+"/.azure")
	if t.Context == "" {
		t.Context = s.field(folder+"/azureProfile.json", "subscriptions.#(isDefault==true).name")
	}
	return one(t)
}

func azureEnvironment(s search) []effect.Target {
	stored := s.inFolderWith(".azure").field(".azure/config.json", "defaultEnvironment")
	return one(s.target.Or(s.selected).Or(effect.Target{Context: stored}))
}

// terraformWorkspace also goes by the file of variables and the folder, which is how
// projects without workspaces keep their environments apart.
func terraformWorkspace(s search) []effect.Target {
	t := s.target.Or(s.selected)
	if folder := s.line.Value("-chdir --working-dir --terragrunt-working-dir"); folder != "" {
		s.Process = s.In(folder)
	}
	data := cmp.Or(s.variable("TF_DATA_DIR"), ".terraform")
	t.Context = cmp.Or(t.Context, strings.TrimSpace(s.read(data+"/environment")))
	folders := slices.Collect(s.projectFolders())
	names := strings.Fields(s.line.Value("-var-file --var-file"))
	for _, folder := range folders[:max(0, len(folders)-1)] {
		// By Terragrunt's convention, a folder called live holds every environment.
		if name := path.Base(folder); !strings.HasSuffix(name, "live") {
			names = append(names, name)
		}
	}
	t.Alias = strings.Join(names, " ")
	return one(t)
}

func pulumiStack(s search) []effect.Target {
	t := s.target.Or(s.selected)
	if folder := s.line.Value("-C --cwd"); folder != "" {
		s.Process = s.In(folder)
	}
	if t.Context == "" {
		s = s.inFolderWith("Pulumi.yaml")
		// Pulumi names the record after the project and a hash of its file's path.
		id := sha1.Sum([]byte(s.Resolve("Pulumi.yaml")))
		record := setting(s.read("Pulumi.yaml"), "", "name") + "-" + hex.EncodeToString(id[:]) + "-workspace.json"
		t.Context = s.field(cmp.Or(s.variable("PULUMI_HOME"), s.Home()+"/.pulumi")+"/workspaces/"+record, "stack")
	}
	return one(t)
}

func flyApp(s search) []effect.Target {
	if s.target.Context == "" {
		config := s.line.Value("-c --config")
		s.target.Context, s.target.Alias = setting(s.read(cmp.Or(config, "fly.toml")), "", "app"), config
	}
	return one(s.target)
}

// firebaseProject follows an alias to its project.
func firebaseProject(s search) []effect.Target {
	s = s.inFolderWith(".firebaserc")
	active := s.field(s.Home()+"/.config/configstore/firebase-tools.json", "activeProjects."+gjson.Escape(s.Resolve(".")))
	t := s.target.Or(s.selected).Or(effect.Target{Context: active})
	if project := s.field(".firebaserc", "projects."+gjson.Escape(cmp.Or(t.Context, "default"))); project != "" {
		t.Context, t.Alias = project, t.Context
	}
	return one(t)
}

// herokuApp is the app that a remote of the repository pushes to.
func herokuApp(s search) []effect.Target {
	if s.target.Context == "" {
		remote := s.line.Value("-r --remote")
		address := setting(s.inFolderWith(".git").read(".git/config"), `remote "`+cmp.Or(remote, "heroku")+`"`, "url")
		_, app, _ := strings.Cut(address, "git.heroku.com/")
		s.target.Context, s.target.Alias = strings.TrimSuffix(app, ".git"), remote
	}
	return one(s.target)
}

func railwayEnvironment(s search) []effect.Target {
	t := s.target.Or(s.selected)
	for dir := range s.projectFolders() {
		linked := "projects." + gjson.Escape(dir) + ".environmentName"
		t.Context = cmp.Or(t.Context, s.field(s.Home()+"/.railway/config.json", linked))
	}
	return one(t)
}

func beanstalkEnvironment(s search) []effect.Target {
	stored := setting(s.inFolderWith(".elasticbeanstalk").read(".elasticbeanstalk/config.yml"), "*", "environment")
	return one(s.target.Or(s.selected).Or(effect.Target{Context: stored}))
}

// SSHHost is the machine behind a destination such as deploy@web, which may be an
// alias in the user's settings.
func SSHHost(p trace.Process, address string) effect.Target {
	name := strings.TrimPrefix(address, "ssh://")
	name = name[strings.LastIndexByte(name, '@')+1:]
	config, _ := p.Configuration(p.Home() + "/.ssh/config")
	applies := false
	for line := range strings.Lines(config) {
		switch words := strings.Fields(strings.Replace(line, "=", " ", 1)); {
		case len(words) < 2:
		case word.In(strings.ToLower(words[0]), "host match"):
			applies = slices.ContainsFunc(words[1:], func(pattern string) bool {
				matches, _ := path.Match(pattern, name) // A broken pattern matches nothing.
				return matches
			})
		case applies && strings.EqualFold(words[0], "hostname"):
			return effect.Target{Host: strings.ReplaceAll(words[1], "%h", name), Alias: name}
		}
	}
	return effect.Target{Host: name}
}
