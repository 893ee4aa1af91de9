package program

import "safety-net/core/internal/option"

// scaffolders start a project. Those that refuse a folder which is not empty, such as
// create-next-app and `composer create-project`, need no row.
var scaffolders = []rewriter{
	{programs: "create-vite create-vite-extra", options: "-t|--template=", when: "--overwrite",
		does: empties, operands: firstOperand},
	{programs: "create-vue create-tauri-app", options: "-t|--template= -m|--manager= --identifier=",
		when: "-f --force", does: empties, operands: firstOperand},
	{programs: "vue", commands: "create", options: "-p|--preset= -m|--packageManager= -r|--registry=",
		when: "-f --force", does: empties, operands: firstOperand},
	{programs: "laravel", commands: "new", options: "--database= --branch= --using=", when: "-f --force",
		does: empties, operands: firstOperand},
	{programs: "giget", options: "--auth= --registry=", when: "--force-clean --forceClean",
		does: empties, operands: secondOperand},
	{programs: "degit tiged giget", options: "-m|--mode= --auth=", when: "-f --force",
		does: overwrites, operands: secondOperand, fallback: "."},
	{programs: "gitpick", options: "-b|--branch=", when: "-o --overwrite", does: overwrites, operands: secondOperand},
	{programs: "cookiecutter", options: "-o|--output-dir= -c|--checkout= --directory= --config-file=",
		when: "-f --overwrite-if-exists", unless: "-s --skip-if-file-exists", does: overwrites, to: "-o", fallback: "."},
	{programs: "cruft", commands: "create", options: "--output-dir=", when: "-f --overwrite-if-exists",
		does: overwrites, to: "--output-dir", fallback: "."},
	{programs: "copier", commands: "copy", options: copierOptions, when: "-f --force -w --overwrite",
		unless: "-n --pretend", does: overwrites, operands: secondOperand},
	{programs: "copier", commands: "recopy update", options: copierOptions, unless: "-n --pretend",
		does: overwrites, operands: firstOperand, fallback: "."},
	{programs: "rails jekyll", commands: "new", options: "-d|--database= -c|--css= -j|--javascript= -m|--template= -n=",
		when: "-f --force", unless: "-p --pretend", does: overwrites, operands: firstOperand},
	{programs: "ng nest", commands: "new n", options: "--directory= --style= -p|--package-manager=", when: "-f --force",
		unless: "-d", does: overwrites, to: "--directory", operands: firstOperand},
	{programs: "nuxi nuxt", commands: "init", options: "-t|--template= --packageManager=", when: "-f --force",
		does: overwrites, operands: firstOperand},
	{programs: "create-nuxt create-react-router create-remix create-rsbuild create-electron-app",
		options: "-t|--template= -d|--dir=", when: "-f --force --overwrite --override",
		does: overwrites, to: "-d", operands: firstOperand},
	{programs: "flutter dart", commands: "create", options: "-t|--template= --org= --project-name= --platforms=",
		when: "--overwrite --force", does: overwrites, operands: firstOperand},
	{programs: "dotnet", commands: "new", options: "-o|--output= -n|--name=", when: "--force",
		does: overwrites, to: "-o", fallback: "."},
	{programs: "hugo", commands: "new", when: "-f --force", does: overwrites, operands: secondOperand},
	{programs: "yo", when: "-f --force", does: overwrites, fallback: "."},
	{programs: "expo", commands: "prebuild", when: "--clean", does: empties, fallback: "ios"},
	{programs: "expo", commands: "prebuild", when: "--clean", does: empties, fallback: "android"},
}

const copierOptions = "-d|--data= -r|--vcs-ref= -a|--answers-file= -x|--exclude= -s|--skip= --data-file="

var environmentMakers = []rewriter{
	{programs: "venv virtualenv", options: "-p|--python= --prompt=", when: "--clear",
		does: emptiesEnvironment, operands: everyOperand},
	// Without --clear, uv replaces nothing but an environment.
	{programs: "uv", commands: "venv", options: "-p|--python= --prompt= --directory= --project=", when: "-c --clear",
		does: emptiesEnvironment, operands: firstOperand, fallback: ".venv"},
}

// outputCleaners empty the folder that they are told to write to. Their usual folders
// hold nothing but their own output, so most rows have no fallback.
var outputCleaners = []rewriter{
	{programs: "vite", commands: "build", options: "--outDir= -m|--mode= -c|--config=", when: "--emptyOutDir",
		does: empties, to: "--outDir"},
	{programs: "webpack webpack-cli rspack", options: "-o|--output-path=", when: "--output-clean",
		does: empties, to: "-o"},
	{programs: "tsup tsdown", options: "-d|--out-dir|--outDir=", when: "--clean", does: empties, to: "-d"},
	{programs: "babel swc", options: "-d|--out-dir=", when: "--delete-dir-on-start", does: empties, to: "-d"},
	{programs: "ng", commands: "build b", options: "--output-path= --delete-output-path?",
		unless: "--delete-output-path --no-delete-output-path", does: empties, to: "--output-path"},
	{programs: "vue-cli-service", commands: "build", options: "--dest=", unless: "--no-clean",
		does: empties, to: "--dest"},
	{programs: "astro docusaurus vitepress", commands: "build", options: "--outDir|--out-dir=",
		does: empties, to: "--outDir"},
	{programs: "storybook expo", commands: "build export", options: "-o|--output-dir=", does: empties, to: "-o"},
	{programs: "hugo", options: "-d|--destination=", when: "--cleanDestinationDir", does: empties, to: "-d"},
	{programs: "jekyll", commands: "build b serve s clean", options: "-d|--destination= -s|--source=",
		does: empties, to: "-d"},
	{programs: "mkdocs", commands: "build", options: "-d|--site-dir= -f|--config-file=", unless: "--dirty",
		does: empties, to: "-d"},
	{programs: "sphinx-build", commands: "clean", when: "-M", does: empties, operands: secondOperand},
	{programs: "cargo", commands: "clean", options: "--target-dir=", unless: "-p --package --doc --release -n",
		does: empties, to: "--target-dir"},
	{programs: "openapi-ts", options: "-o|--output= -i|--input=", does: empties, to: "-o"},
	{programs: "mdbook", commands: "build clean", options: "-d|--dest-dir=", does: empties, to: "-d"},
	{programs: "zola", commands: "build", options: "-o|--output-dir=", when: "-f --force", does: empties, to: "-o"},
	{programs: "pelican", options: "-o|--output= -s|--settings=", when: "-d --delete-output-directory",
		does: empties, to: "-o"},
	{programs: "typedoc", options: "--out|--html=", unless: "--cleanOutputDir", does: empties, to: "--out"},
	{programs: "uv poetry", commands: "build", options: "-o|--out-dir|--output=", when: "--clear --clean",
		does: empties, to: "-o"},
	{programs: "allure", commands: "generate", options: "-o|--output|--report-dir=", when: "-c --clean",
		does: empties, to: "-o"},
	{programs: "pytest py.test", options: "--basetemp=", does: empties, to: "--basetemp"},
	{programs: "playwright", commands: "test", options: "--output=", unless: "--list", does: empties, to: "--output"},
	{programs: "vitest", options: "--coverage.reportsDirectory=", does: empties, to: "--coverage.reportsDirectory"},
}

// inPlaceEditors change their input so that it cannot be changed back. Formatters of
// source code are not among them, since they lose nothing.
var inPlaceEditors = []rewriter{
	{programs: "mogrify", options: mogrifyOptions, style: option.Unbundled,
		does: overwrites, to: "-path", operands: everyOperand},
	{programs: "magick gm", commands: "mogrify", options: mogrifyOptions, style: option.Unbundled,
		does: overwrites, to: "-path", operands: everyOperand},
	{programs: "sips", options: "-o|--out=",
		when: "-s -d -r -f -c -p -z -Z -m -e --setProperty --deleteProperty --rotate --flip --cropToHeightWidth " +
			"--padToHeightWidth --resampleHeightWidth --resampleHeightWidthMax --resampleWidth --resampleHeight",
		does: overwrites, to: "-o", operands: everyOperand},
	{programs: "exiftool", options: "-tagsFromFile|-TagsFromFile|-tagsfromfile= -@= -ext= -if=", style: option.Unbundled,
		when: "-overwrite_original -overwrite_original_in_place", does: overwrites, operands: everyOperand},
	{programs: "ffmpeg", options: "-i= -attach= -filter_script= -filter_complex_script= -f=", style: option.Unbundled,
		when: "-y", does: overwrites, operands: everyOperand},
	{programs: "pngquant", options: "-o|--output= --ext= -Q|--quality=", when: "--ext -o",
		does: overwrites, to: "-o", operands: everyOperand},
	{programs: "convert", style: option.Unbundled, does: overwrites, operands: lastOperand},
	{programs: "magick", style: option.Unbundled, when: imageChanges, does: overwrites, operands: lastOperand},
	{programs: "optipng", options: "-out= -dir=", style: option.Unbundled, unless: "-simulate -backup -keep",
		does: overwrites, to: "-out -dir", operands: everyOperand},
	{programs: "oxipng", options: "--out= --dir=", unless: "-P --pretend --stdout",
		does: overwrites, to: "--out --dir", operands: everyOperand},
	{programs: "jpegoptim", options: "-d|--dest= -m|--max= -S|--size=", unless: "-n --noaction --stdout",
		does: overwrites, to: "-d", operands: everyOperand},
	{programs: "svgo", options: "-o|--output= --config= -p|--precision=", does: overwrites, to: "-o",
		operands: everyOperand},
	{programs: "gifsicle", when: "-b --batch", does: overwrites, operands: everyOperand},
	{programs: "jhead", style: option.Unbundled, when: "-purejpg -de -dc -di -dx -du -dt -autorot",
		does: overwrites, operands: everyOperand},
	{programs: "mat2 qpdf", when: "--inplace --replace-input", does: overwrites, operands: everyOperand},
}

// deduplicators choose by themselves which copy of a file stays.
var deduplicators = []rewriter{
	{programs: "fdupes jdupes", options: "-o|--order=", when: "-d --delete", does: thinsOut, operands: everyOperand},
	{programs: "fdupes", options: "-o|--order=", when: "-I --immediate", does: thinsOut, operands: everyOperand},
}

const (
	mogrifyOptions = "-path= -format= -profile= -font= -mask= -texture="
	// imageChanges tell a conversion from magick's other jobs, whose last operand is an input.
	imageChanges = "-resize -thumbnail -scale -crop -rotate -quality -strip -trim -colorspace -flatten -auto-orient"
)
