overlay: 1.0.0
info: {title: Resend, version: "1"}
x-hosts: [api.resend.com]
actions:
  - description: Sending one email, or a batch, takes a key, which is kept for a day.
    x-source: https://resend.com/docs/dashboard/emails/idempotency-keys
    target: $.paths.*.post
    x-paths: [/emails, /emails/batch]
    update:
      x-tenaz-key: {header: Idempotency-Key, maxLength: 256, lifetime: 24h}

  - description: Of the two 409s under a key, one is for a twin and the other for a different body.
    x-source: https://github.com/resend/resend-rust/blob/00616116/src/error.rs
    target: $.paths.*.post
    x-paths: [/emails, /emails/batch]
    update:
      x-tenaz-key: {in-flight: [{status: 409, code: concurrent_idempotent_requests}]}

  - description: An error's code is its name. A spent quota is a 429 that a short wait does not cure.
    x-source: https://github.com/resend/resend-rust/blob/00616116/src/error.rs
    target: $
    update:
      x-tenaz-errors: {code: $response.body#/name, message: $response.body#/message}
      x-tenaz-retry: {final: [daily_quota_exceeded, monthly_quota_exceeded]}
