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
          files: ["!**/internal/chess/rules/**"]
          deny:
            - pkg: github.com/corentings/chess
              desc: go through internal/chess/rules, which disarms its traps
        physical:
          files: ["**/physical/**", "!$test"]
          allow: [$gostd]
        pathing:
          files: ["**/pathing/**", "!$test"]
          allow: [$gostd, lodestone/physical, lodestone/pathing]
        plugin-kits:
          files: ["**/plugins/motion/**", "**/plugins/sensor/**", "!$test"]
          list-mode: lax
          allow: [lodestone/plugins, lodestone/internal/sys/child]
          deny: [{pkg: lodestone/, desc: a kit must not import the host}]
        backends:
          files: ["**/plugins/**", "!$test"]
          list-mode: lax
          allow: [lodestone/plugins, lodestone/physical, lodestone/internal/machine/gcode, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: "a plugin knows a magnet and switches, nothing of chess"}]
        # The layers of docs/architecture.md, from the top. Each may import itself and those below.
        tools:
          files: ["**/protocol/**", "**/internal/tool/**", "!$test"]
          list-mode: lax
          allow: [lodestone/protocol, lodestone/internal/tool, lodestone/internal/service, lodestone/internal/view, lodestone/internal/action, lodestone/internal/game, lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        service:
          files: ["**/internal/service/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/service, lodestone/internal/view, lodestone/internal/action, lodestone/internal/game, lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        view:
          files: ["**/internal/view/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/view, lodestone/internal/action, lodestone/internal/game, lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        action:
          files: ["**/internal/action/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/action, lodestone/internal/game, lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        game:
          files: ["**/internal/game/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/game, lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        board:
          files: ["**/internal/board/**", "**/internal/engine/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/board, lodestone/internal/engine, lodestone/plugins, lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        formats:
          files: ["**/internal/machine/**", "**/internal/chess/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/machine, lodestone/internal/chess, lodestone/pathing, lodestone/physical, lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]
        sys:
          files: ["**/internal/sys/**", "!$test"]
          list-mode: lax
          allow: [lodestone/internal/sys]
          deny: [{pkg: lodestone/, desc: it is in a higher layer}]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [lodestone]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
