overlay: 1.0.0
info: {title: Svix, version: "1"}
x-hosts: [api.svix.com, api.eu.svix.com, api.us.svix.com, api.ca.svix.com, api.au.svix.com, api.in.svix.com]
actions:
  - description: A POST takes a key. Its success is kept for 12 hours, under the token that sent it.
    x-source: [https://github.com/svix/svix-docs/blob/85abbbd7/content/idempotency.mdx, https://github.com/svix/svix-webhooks/blob/4fc0cfb8/server/svix-server/src/core/idempotency.rs]
    target: $.paths.*.post
    x-paths: [/api/v1/*]
    update:
      x-tenaz-key: {header: Idempotency-Key, lifetime: 12h, scope: credential}

  - description: No other method does.
    x-source: https://github.com/svix/svix-docs/blob/85abbbd7/content/idempotency.mdx
    target: $.paths.*['put','patch','delete']
    update:
      x-tenaz-key: false

  - description: >-
      The server wants a bearer token, and keeps keys under it. The open-source server's document defines that scheme, and
      may name it on no operation.
    x-source: https://github.com/svix/svix-webhooks/blob/00ab8f27/server/svix-server/src/core/security.rs
    target: $.paths.*[?@.responses && !@.security && !$.security && $.components.securitySchemes.HTTPBearer]
    x-paths: [/api/v1/*]
    update:
      security: [{HTTPBearer: []}]
