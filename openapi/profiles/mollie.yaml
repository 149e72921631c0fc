overlay: 1.0.0
info: {title: Mollie, version: "1"}
x-hosts: [api.mollie.com]
actions:
  - description: Every POST of the API takes a key, which is kept for an hour. A twin gets a 409.
    x-source: https://github.com/mollie/api-documentation/blob/12efe3cc/source/overview/api-idempotency.rst
    target: $.paths.*.post
    x-paths: [/v2/*]
    update:
      x-tenaz-key:
        header: Idempotency-Key
        lifetime: 1h
        in-flight: [{status: 409}]

  - description: A key belongs to its credential, so a refreshed token starts anew.
    x-source: https://github.com/mollie/mollie-ruby-sdk/blob/22261576/docs/sdks/accounts/README.md
    target: $.paths.*.post
    update:
      x-tenaz-key: {scope: credential}

  - description: The key is ignored on PATCH and DELETE, though the document declares it there.
    x-source: https://github.com/mollie/api-documentation/blob/12efe3cc/source/overview/api-idempotency.rst
    target: $.paths.*['patch','delete']
    update:
      x-tenaz-key: false
