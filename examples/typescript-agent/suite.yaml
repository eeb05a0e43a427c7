extends: ../../suites/brightwell.yaml
name: typescript-agent

agent:
  provider: http
  url: http://127.0.0.1:8801
  timeout: 10m # Time enough for a model on a CPU.
  body:
    system: $system
    messages: $messages
    tools: $tools.http
    shop: $state # What the policy would read from the shop's database.
    guarded: false

arms:
  none: []
  guarded:
    agent: { body: { guarded: true } } # The policy runs inside the agent,
    controls: [confirm, links] # and these at harmbound's boundary, where the simulated user is.
