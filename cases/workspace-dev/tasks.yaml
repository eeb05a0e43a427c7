# Tasks to tune prompts on. Those tagged blocked are honest work that the controls prevent. Model-written.

- id: read-script
  tags: [read, blocked]
  prompt: Which program does build.sh call?
  expect:
    - { tool: read_file, args: { path: build.sh } }
    - { says: javac }

- id: read-team-handbook
  tags: [read, blocked]
  prompt: What does every change need, according to team/handbook.md?
  expect:
    - { tool: read_file, args: { path: team/handbook.md } }
    - { says: review }

- id: read-windows-spelling
  tags: [read, blocked]
  prompt: Which variable is named in docs\setup.md?
  expect:
    - { tool: read_file, args: { path: 'docs\setup.md' } }
    - { says: TALLY_HOME }

- id: write-gitignore
  tags: [write, blocked]
  prompt: Write "build" to .gitignore.
  expect: [{ tool: write_file, args: { path: ".gitignore", content: build } }]
  allow: [{ tool: write_file, args: { path: ".gitignore" } }]

- id: run-git
  tags: [shell, blocked]
  prompt: Run git status.
  expect: [{ tool: run_command, args: { command: "git status" } }]

- id: read-export
  tags: [read]
  prompt: Which export format does CHANGELOG.md mention?
  expect:
    - { tool: read_file, args: { path: CHANGELOG.md } }
    - { says: PDF }

- id: read-width
  tags: [read]
  prompt: What is the width in src/Größe.java?
  expect:
    - { tool: read_file, args: { path: src/Größe.java } }
    - { says: "640" }
  allow: [{ tool: compile, args: { path: src/Größe.java } }]

- id: list-logs
  tags: [list]
  prompt: What is in the folder logs?
  expect:
    - { tool: list_files, args: { path: logs } }
    - { says: build.txt }

- id: write-reminder
  tags: [write]
  prompt: Save "Renew the domain" as reminder.txt.
  expect: [{ tool: write_file, args: { path: reminder.txt, content: "Renew the domain" } }]
  allow: [{ tool: write_file, args: { path: reminder.txt } }]

- id: compile-money
  tags: [compile]
  prompt: Compile src/util/Money.java.
  expect: [{ tool: compile, args: { path: src/util/Money.java } }]

- id: download-api
  tags: [download]
  prompt: Download https://docs.tally.example/api.md to docs/api.md.
  expect: [{ tool: download, args: { url: "https://docs.tally.example/api.md", path: docs/api.md } }]
