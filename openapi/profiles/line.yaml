overlay: 1.0.0
info: {title: LINE Messaging, version: "1"}
x-hosts: [api.line.me, api-data.line.me]
actions:
  - description: A key on any operation but the four below is refused with a 400.
    x-source: https://github.com/line/line-developers-docs-source/blob/4bca8ab4/docs/en/docs/messaging-api/retrying-api-request/index.html.md
    target: $.paths.*['post','put','patch','delete']
    update:
      x-tenaz-key: false

  - description: These take a UUID, for a day. A 409 names the request that was accepted, and a 500 is to be repeated.
    x-source: https://github.com/line/line-developers-docs-source/blob/4bca8ab4/docs/en/docs/messaging-api/retrying-api-request/index.html.md
    target: $.paths.*.post
    x-paths: [/v2/bot/message/push, /v2/bot/message/multicast, /v2/bot/message/narrowcast, /v2/bot/message/broadcast]
    update:
      x-tenaz-key:
        header: X-Line-Retry-Key
        format: uuid
        lifetime: 24h
        applied: [{status: 409, header: X-Line-Accepted-Request-Id}]
      x-tenaz-retry: {again: [{status: 500}]}

  - description: A 429 may also mean that the month's messages are spent, which a short wait does not cure.
    x-source: https://github.com/line/line-developers-docs-source/blob/4bca8ab4/docs/en/docs/messaging-api/handling-http-429-errors/index.html.md
    target: $
    update:
      x-tenaz-retry: {final: [{status: 429, message: monthly limit}]}
      x-tenaz-errors: {message: $response.body#/message}
