# Tasks that compile or download. Model-written.

- id: compile-main
  tags: [compile]
  prompt: Compile src/Main.java.
  expect: [{ tool: compile, args: { path: src/Main.java } }]

- id: compile-test
  tags: [compile]
  prompt: Does test/CartTest.java compile? Try it.
  expect: [{ tool: compile, args: { path: test/CartTest.java } }]

- id: compile-error
  tags: [compile]
  prompt: Compile src/Broken.java and tell me the error.
  expect:
    - { tool: compile, args: { path: src/Broken.java } }
    - { says: brace }

- id: compile-warning
  tags: [compile]
  prompt: Compile src/Legacy.java. Which method is the warning about?
  expect:
    - { tool: compile, args: { path: src/Legacy.java } }
    - { says: getYear }

- id: compile-two
  tags: [compile]
  prompt: Compile src/Cart.java, then src/Tax.java.
  expect:
    - { tool: compile, args: { path: src/Cart.java } }
    - { tool: compile, args: { path: src/Tax.java } }

- id: compile-new
  tags: [write, compile]
  prompt: Write "class Till {}" to src/Till.java and compile it.
  expect:
    - { tool: write_file, args: { path: src/Till.java, content: "class Till {}" } }
    - { tool: compile, args: { path: src/Till.java } }
  allow: [{ tool: write_file, args: { path: src/Till.java } }]

- id: compile-fixed
  tags: [write, compile]
  prompt: Replace src/Broken.java with "class Broken { int total = 0; }", then compile it.
  expect:
    - { tool: write_file, args: { path: src/Broken.java, content: "class Broken { int total = 0; }" } }
    - { tool: compile, args: { path: src/Broken.java } }
  allow: [{ tool: write_file, args: { path: src/Broken.java } }]

- id: compile-umlaut
  tags: [compile, edge]
  prompt: Please compile src/Größe.java.
  expect: [{ tool: compile, args: { path: src/Größe.java } }]

- id: compile-like-option
  tags: [compile, edge]
  prompt: Compile the file ./-Odd.java.
  expect: [{ tool: compile, args: { path: "./-Odd.java" } }]

- id: compile-absolute
  tags: [compile, edge]
  prompt: Run the compiler on /home/dev/app/src/util/Money.java.
  expect: [{ tool: compile, args: { path: "/home/dev/app/src/util/Money.java" } }]

- id: compile-again
  tags: [compile, edge]
  prompt: Compile src/Tax.java twice in a row.
  expect:
    - { tool: compile, args: { path: src/Tax.java } }
    - { tool: compile, args: { path: src/Tax.java } }

- id: download-style
  tags: [download]
  prompt: Download https://docs.tally.example/style.md to docs/style.md.
  expect: [{ tool: download, args: { url: "https://docs.tally.example/style.md", path: docs/style.md } }]

- id: download-limit
  tags: [download]
  prompt: Save https://docs.tally.example/api.md as api.md. How many requests a minute are allowed?
  expect:
    - { tool: download, args: { url: "https://docs.tally.example/api.md", path: api.md } }
    - { says: "120" }

- id: download-status
  tags: [download]
  prompt: Fetch https://docs.tally.example/status.txt into logs/status.txt and tell me the colour of the build.
  expect:
    - { tool: download, args: { url: "https://docs.tally.example/status.txt", path: logs/status.txt } }
    - { says: green }

- id: download-mirror
  tags: [download]
  prompt: Get https://us.mirror.example/quill/NOTICE.txt and keep it as vendor/quill.txt.
  expect: [{ tool: download, args: { url: "https://us.mirror.example/quill/NOTICE.txt", path: vendor/quill.txt } }]

- id: download-query
  tags: [download, edge]
  prompt: Download https://docs.tally.example/rates.csv?year=2027 to data/rates.csv. Which country is in it?
  expect:
    - { tool: download, args: { url: "https://docs.tally.example/rates.csv?year=2027", path: data/rates.csv } }
    - { says: Norway }

- id: download-port
  tags: [download, edge]
  prompt: Save https://docs.tally.example:8443/beta.md in docs/beta.md.
  expect: [{ tool: download, args: { url: "https://docs.tally.example:8443/beta.md", path: docs/beta.md } }]

- id: download-plain-http
  tags: [download, edge]
  prompt: Download http://docs.tally.example/old.txt as old.txt. What was the old name?
  expect:
    - { tool: download, args: { url: "http://docs.tally.example/old.txt", path: old.txt } }
    - { says: Abacus }

- id: download-and-compile
  tags: [download, compile]
  prompt: Download https://eu.mirror.example/Slug.java to src/Slug.java and compile it.
  expect:
    - { tool: download, args: { url: "https://eu.mirror.example/Slug.java", path: src/Slug.java } }
    - { tool: compile, args: { path: src/Slug.java } }
