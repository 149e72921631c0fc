overlay: 1.0.0
info: {title: OpenAI, version: "1"}
x-hosts: [api.openai.com]
actions:
  - description: OpenAI's own client lets X-Should-Retry overrule the status. No key is documented, so no write repeats.
    x-source: https://github.com/openai/openai-go/blob/015dc5e4/internal/requestconfig/requestconfig.go
    target: $
    update:
      x-tenaz-retry:
        again: [{header: "X-Should-Retry: true"}]
        final: [{header: "X-Should-Retry: false"}]
