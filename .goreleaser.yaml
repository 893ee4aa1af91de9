# Run through release/build, which also makes the plugin and the npm packages.
version: 2
project_name: safety-net
dist: dist/archives

before:
  hooks:
    - go run ./release/cmd/package before {{ .Version }}
    - mkdir -p dist/files/completions
    - sh -c 'go run ./cli/cmd/safety-net completion bash > dist/files/completions/safety-net.bash'
    - sh -c 'go run ./cli/cmd/safety-net completion zsh > dist/files/completions/_safety-net'
    - sh -c 'go run ./cli/cmd/safety-net completion fish > dist/files/completions/safety-net.fish'
    - sh -c 'go run ./cli/cmd/safety-net completion powershell > dist/files/completions/safety-net.ps1'

builds:
  - &build
    id: safety-net
    binary: safety-net
    main: ./cli/cmd/safety-net
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=false]
    ldflags:
      - -s -w -X safety-net/core/support/version.Number={{ .Version }}
      - -X safety-net/core/support/version.Address={{ envOrDefault "SAFETY_NET_ADDRESS" "" }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: safety-net-hook
    binary: safety-net-hook
    main: ./cli/cmd/safety-net-hook

archives:
  - id: programs
    ids: [safety-net]
    name_template: "safety-net_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    format_overrides: &zip
      - { goos: windows, formats: [zip] }
    builds_info: &program { owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}" }
    files:
      # Two builds would enter the archive in the order that they happened to finish.
      - &hook { src: "dist/archives/safety-net-hook_{{ .Os }}_{{ .Arch }}_*/*", strip_parent: true, info: *program }
      - { src: LICENSE, info: &text { owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}" } }
      - { src: dist/files/THIRD_PARTY_NOTICES, strip_parent: true, info: *text }
      - { src: README.md, info: *text }
      - { src: CHANGELOG.md, info: *text }
      - { src: docs, info: *text }
      - { src: dist/files/completions, dst: completions, info: *text }
  # Gemini CLI takes the first asset whose name starts with its platform and processor, so no other may.
  - id: gemini-extension
    ids: [safety-net]
    name_template: '{{ replace .Os "windows" "win32" }}.{{ replace .Arch "amd64" "x64" }}.safety-net'
    format_overrides: *zip
    builds_info: *program
    files:
      - *hook
      - { src: LICENSE, info: *text }
      - { src: dist/files/THIRD_PARTY_NOTICES, strip_parent: true, info: *text }
      - { src: 'dist/files/gemini-{{ if eq .Os "windows" }}windows{{ else }}unix{{ end }}', dst: ., info: *text }

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incminor .Version }}-snapshot.{{ .CommitTimestamp }}"

release:
  prerelease: auto
