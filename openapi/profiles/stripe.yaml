overlay: 1.0.0
info: {title: Stripe, version: "1"}
x-hosts: [api.stripe.com, files.stripe.com]
actions:
  - description: Every POST takes a key, which is kept for at least a day.
    x-source: https://docs.stripe.com/idempotency
    target: $.paths.*.post
    update:
      x-tenaz-key: {header: Idempotency-Key, maxLength: 255, lifetime: 24h}

  - description: Keys are unique within the account. A 409 is a clash with a request that is still running.
    x-source: https://docs.stripe.com/error-low-level
    target: $.paths.*.post
    update:
      x-tenaz-key:
        scope: account
        in-flight: [{status: 409}]

  - description: Under /v2 a DELETE takes a key too, and keys are kept for 30 days.
    x-source: https://docs.stripe.com/api-v2-overview
    target: $.paths.*['post','delete']
    x-paths: [/v2/*]
    update:
      x-tenaz-key:
        header: Idempotency-Key
        maxLength: 255
        lifetime: 720h
        scope: account
        in-flight: [{status: 409}]

  - description: A DELETE under /v1 may always be repeated.
    x-source: https://docs.stripe.com/error-low-level
    target: $.paths.*.delete
    x-paths: [/v1/*]
    update:
      x-tenaz-retry: safe

  - description: >-
      So may a GET. Stripe-Should-Retry overrules the status; without it a 500 to a write is not repeated, as it is
      stored under the key. A 401 is left out, since its repeat has another credential.
    x-source: https://docs.stripe.com/error-low-level
    target: $
    update:
      x-tenaz-retry:
        reads: true
        again: [{header: "Stripe-Should-Retry: true"}]
        final:
          - {status: 409, header: "Stripe-Should-Retry: false"}
          - {status: 429, header: "Stripe-Should-Retry: false"}
          - {status: 500, header: "Stripe-Should-Retry: false"}
          - {status: 502, header: "Stripe-Should-Retry: false"}
          - {status: 503, header: "Stripe-Should-Retry: false"}
          - {status: 504, header: "Stripe-Should-Retry: false"}
