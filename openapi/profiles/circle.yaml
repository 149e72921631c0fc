overlay: 1.0.0
info: {title: Circle, version: "1"}
x-hosts: [api.circle.com, api-sandbox.circle.com]
actions:
  - description: Where an operation takes a key, it must be a UUID.
    x-source: https://developers.circle.com/api-reference/idempotent-requests
    target: $.paths.*.post
    update:
      x-tenaz-key: {format: uuid}
