overlay: 1.0.0
info: {title: Adyen Checkout, version: "1"}
x-hosts: [checkout-test.adyen.com, "*-checkout-live.adyenpayments.com"]
actions:
  - description: Every POST takes a key, which the company account keeps for at least 7 days. A twin gets the code 704.
    x-source: https://docs.adyen.com/development-resources/api-idempotency
    target: $.paths.*.post
    update:
      x-tenaz-key:
        header: Idempotency-Key
        maxLength: 64
        lifetime: 168h
        scope: account
        in-flight: [{status: 409, code: "704"}, {status: 422, code: "704"}]
      x-tenaz-errors: {code: $response.body#/errorCode}

  - description: Only an error that is marked transient may be repeated. A 401 is left out, since its repeat has another credential.
    x-source: https://docs.adyen.com/development-resources/api-idempotency
    target: $.paths.*.post
    update:
      x-tenaz-retry:
        again: [{header: "transient-error: true"}]
        final:
          - {status: 409, without: "transient-error: true"}
          - {status: 422, without: "transient-error: true"}
          - {status: 429, without: "transient-error: true"}
          - {status: 502, without: "transient-error: true"}
          - {status: 503, without: "transient-error: true"}
          - {status: 504, without: "transient-error: true"}
