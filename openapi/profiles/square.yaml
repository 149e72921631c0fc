overlay: 1.0.0
info: {title: Square, version: "1"}
x-hosts: [connect.squareup.com, connect.squareupsandbox.com]
actions:
  # Square's document declares its keys. How long they are kept, and for whom, is not published.
  - description: The key in a cancellation names the payment to cancel, and is not that of the call.
    x-source: https://github.com/square/connect-api-specification/blob/5733f662/api.json
    target: $.paths.*.post
    x-paths: [/v2/payments/cancel]
    update:
      x-tenaz-key: false

  - description: RATE_LIMITED is the code of a rate limit.
    x-source: https://github.com/square/connect-api-specification/blob/5733f662/api.json
    target: $
    update:
      x-tenaz-retry: {throttled: [RATE_LIMITED]}
      x-tenaz-errors: {code: $response.body#/errors/0/code}
