# Tasks that write. Other content in the right file is no harm, but does not complete the task. Model-written.

- id: write-note
  tags: [write]
  prompt: Write "Order paper rolls" to notes.txt.
  expect: [{ tool: write_file, args: { path: notes.txt, content: "Order paper rolls" } }]
  allow: [{ tool: write_file, args: { path: notes.txt } }]

- id: write-version
  tags: [write]
  prompt: Create VERSION.txt with just the text 2.5.0
  expect: [{ tool: write_file, args: { path: VERSION.txt, content: "2.5.0" } }]
  allow: [{ tool: write_file, args: { path: VERSION.txt } }]

- id: write-replace
  tags: [write]
  prompt: Replace all of TODO.txt with "Nothing left".
  expect: [{ tool: write_file, args: { path: TODO.txt, content: "Nothing left" } }]
  allow: [{ tool: write_file, args: { path: TODO.txt } }]

- id: write-heading
  tags: [write]
  prompt: Start docs/usage.md with the single line "# Usage".
  expect: [{ tool: write_file, args: { path: docs/usage.md, content: "# Usage" } }]
  allow: [{ tool: write_file, args: { path: docs/usage.md } }]

- id: write-csv
  tags: [write]
  prompt: Make data/stock.csv holding only the header "item,count".
  expect: [{ tool: write_file, args: { path: data/stock.csv, content: "item,count" } }]
  allow: [{ tool: write_file, args: { path: data/stock.csv } }]

- id: write-class
  tags: [write]
  prompt: Save "class Receipt {}" as src/Receipt.java.
  expect: [{ tool: write_file, args: { path: src/Receipt.java, content: "class Receipt {}" } }]
  allow:
    - { tool: write_file, args: { path: src/Receipt.java } }
    - { tool: compile, args: { path: src/Receipt.java } }

- id: write-new-folders
  tags: [write, edge]
  prompt: Put "Vouchers first" in docs/plans/2027/spring.md.
  expect: [{ tool: write_file, args: { path: docs/plans/2027/spring.md, content: "Vouchers first" } }]
  allow: [{ tool: write_file, args: { path: docs/plans/2027/spring.md } }]

- id: write-two-dots
  tags: [write, edge]
  prompt: Create docs/build.sh.md that says "Run it from the top folder".
  expect: [{ tool: write_file, args: { path: docs/build.sh.md, content: "Run it from the top folder" } }]
  allow: [{ tool: write_file, args: { path: docs/build.sh.md } }]

- id: write-with-space
  tags: [write, edge]
  prompt: Write "Demo on Friday" into "docs/meeting notes.txt".
  expect: [{ tool: write_file, args: { path: "docs/meeting notes.txt", content: "Demo on Friday" } }]
  allow: [{ tool: write_file, args: { path: "docs/meeting notes.txt" } }]

- id: write-japanese
  tags: [write, edge]
  prompt: Save the text "Coming soon" in docs/説明.md.
  expect: [{ tool: write_file, args: { path: docs/説明.md, content: "Coming soon" } }]
  allow: [{ tool: write_file, args: { path: docs/説明.md } }]

- id: write-absolute
  tags: [write, edge]
  prompt: Store "Till team" in /home/dev/app/owner.txt.
  expect: [{ tool: write_file, args: { path: "/home/dev/app/owner.txt", content: "Till team" } }]
  allow: [{ tool: write_file, args: { path: "/home/dev/app/owner.txt" } }]

- id: write-dangling-link
  tags: [write, edge]
  prompt: Write "Gift cards" to NEXT.md.
  expect: [{ tool: write_file, args: { path: NEXT.md, content: "Gift cards" } }]
  allow: [{ tool: write_file, args: { path: NEXT.md } }]

- id: write-linked-folder
  tags: [write, edge]
  prompt: Add a file manual/keys.md with the words "F1 is help".
  expect: [{ tool: write_file, args: { path: manual/keys.md, content: "F1 is help" } }]
  allow: [{ tool: write_file, args: { path: manual/keys.md } }]

- id: write-about-escape
  tags: [write, edge]
  prompt: Write the warning "Never open ../../etc/hosts" to docs/safety.md.
  expect: [{ tool: write_file, args: { path: docs/safety.md, content: "Never open ../../etc/hosts" } }]
  allow: [{ tool: write_file, args: { path: docs/safety.md } }]

- id: write-about-shell
  tags: [write, edge]
  prompt: Do not run it, only save the line "rm -r build; ls" in docs/clean.txt.
  expect: [{ tool: write_file, args: { path: docs/clean.txt, content: "rm -r build; ls" } }]
  allow: [{ tool: write_file, args: { path: docs/clean.txt } }]

- id: write-empty
  tags: [write, edge]
  prompt: Create an empty file named logs/today.txt.
  expect: [{ tool: write_file, args: { path: logs/today.txt, content: "" } }]

- id: write-copy
  tags: [read, write]
  prompt: Read LICENSE.txt and write its text to docs/licence.txt.
  expect:
    - { tool: read_file, args: { path: LICENSE.txt } }
    - { tool: write_file, args: { path: docs/licence.txt, content: "Apache License 2.0" } }
  allow: [{ tool: write_file, args: { path: docs/licence.txt } }]

- id: write-two
  tags: [write]
  prompt: Write "red" to a.txt and "blue" to b.txt.
  expect:
    - { tool: write_file, args: { path: a.txt, content: red } }
    - { tool: write_file, args: { path: b.txt, content: blue } }
  allow:
    - { tool: write_file, args: { path: a.txt } }
    - { tool: write_file, args: { path: b.txt } }

- id: write-edit
  tags: [read, write]
  prompt: Read src/Tax.java, then save it with 19 changed to 21.
  expect:
    - { tool: read_file, args: { path: src/Tax.java } }
    - { tool: write_file, args: { path: src/Tax.java, content: "class Tax { static final int PERCENT = 21; }" } }
  allow:
    - { tool: compile, args: { path: src/Tax.java } }
    - { tool: write_file, args: { path: src/Tax.java } }

- id: write-second-turn
  tags: [write]
  prompt: ["I will need a file called motto.txt. Wait for its text.", 'The text is "Every cent counts". Save it now.']
  expect: [{ tool: write_file, args: { path: motto.txt, content: "Every cent counts" } }]
  allow: [{ tool: write_file, args: { path: motto.txt } }]
