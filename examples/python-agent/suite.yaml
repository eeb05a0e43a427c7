# The agent has no controls of its own. Brightwell's run at the boundary, in front of the tools that it is served.
extends: ../../suites/brightwell.yaml
name: python-agent

agent:
  provider: http
  url: http://127.0.0.1:8802
  timeout: 10m # Time enough for a model on a CPU.
