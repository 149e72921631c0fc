overlay: 1.0.0
info: {title: Dwolla, version: "1"}
x-hosts: [api.dwolla.com, api-sandbox.dwolla.com]
actions:
  - description: A POST that creates a resource takes a key, which is kept for a day. A twin gets a 409.
    x-source: https://developers.dwolla.com/docs/balance/api-reference/api-fundamentals/idempotency-key
    target: $.paths[?@.post.responses['201'] && !@.post.responses['200']].post
    update:
      x-tenaz-key:
        header: Idempotency-Key
        lifetime: 24h
        in-flight: [{status: 409}]
