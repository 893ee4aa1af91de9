version: "2"
linters:
  enable: [errorlint, gocritic, lll, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      # Printing to a terminal has nowhere to report its own failure.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (*os.Root).Close, (io.Closer).Close]
    gocritic:
      disabled-checks: [ifElseChain]
  exclusions:
    rules:
      # The command line's errors are whole sentences for people.
      - path: internal/commands/
        text: "ST1005|error-strings"
      # A case in a table of tests reads best on one line.
      - path: _test\.go
        linters: [lll]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
