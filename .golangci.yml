version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
  exclusions:
    generated: strict
    presets: [std-error-handling]
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      locale: UK
      mode: restricted
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable: [float-compare, require-error]
    depguard:
      rules:
        chess-library:
          files: ["!**/internal/rules/**"]
          deny:
            - pkg: github.com/corentings/chess
              desc: go through internal/rules, which disarms its traps
        physical:
          files: ["**/physical/**", "!$test"]
          allow: [$gostd]
        pathing:
          files: ["**/pathing/**", "!$test"]
          allow: [$gostd, lodestone/physical, lodestone/pathing]
        protocol:
          files: ["**/protocol/**", "!$test"]
          allow: [$gostd, golang.org/x, lodestone/protocol, lodestone/physical, lodestone/pathing, lodestone/internal/rules, lodestone/internal/engine, lodestone/internal/uci, lodestone/internal/textfile]
        plugin-kit:
          files: ["**/plugins/motion/**", "!$test"]
          list-mode: lax
          allow: [lodestone/plugins/motion, lodestone/internal/child]
          deny:
            - pkg: lodestone/
              desc: the kit must not import the host
        backends:
          files: ["**/plugins/**", "!**/plugins/motion/**", "!$test"]
          list-mode: lax
          allow: [lodestone/plugins, lodestone/physical, lodestone/internal/gcode]
          deny:
            - pkg: lodestone/
              desc: a backend knows millimetres and a magnet, nothing of chess
        internal:
          files: ["**/internal/**", "!**/protocol/**", "!$test"]
          deny:
            - pkg: lodestone/protocol
              desc: the protocol sits above the board

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [lodestone]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
