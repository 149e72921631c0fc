overlay: 1.0.0
info: {title: PayPal, version: "1"}
x-hosts: [api-m.paypal.com, api-m.sandbox.paypal.com, api.paypal.com, api.sandbox.paypal.com]
actions:
  # Only an operation that declares PayPal-Request-Id honours it, so no action names the key.
  - description: A 5xx may be repeated under its key.
    x-source: https://developer.paypal.com/api/rest/reference/idempotency
    target: $.paths.*.post
    update:
      x-tenaz-retry: {again: [{status: 500}]}

  - description: Orders keeps keys for 6 hours.
    x-source: https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/checkout_orders_v2.json
    target: $.paths.*.post
    x-paths: [/v2/checkout/orders, /v2/checkout/orders/*]
    update:
      x-tenaz-key: {lifetime: 6h}

  - description: Subscriptions and the catalog keep them for 72 hours.
    x-source: [https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/billing_subscriptions_v1.json, https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/catalogs_products_v1.json]
    target: $.paths.*.post
    x-paths: [/v1/billing/plans, /v1/billing/subscriptions, /v1/billing/subscriptions/*, /v1/catalogs/products]
    update:
      x-tenaz-key: {lifetime: 72h}

  - description: Payouts keeps them for 30 days.
    x-source: https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/payments_payouts_batch_v1.json
    target: $.paths.*.post
    x-paths: [/v1/payments/payouts]
    update:
      x-tenaz-key: {lifetime: 720h}

  - description: Payments v2 keeps them for 45 days.
    x-source: https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/payments_payment_v2.json
    target: $.paths.*.post
    x-paths: [/v2/payments/*]
    update:
      x-tenaz-key: {lifetime: 1080h}

  - description: A refund is turned away while an earlier call on its capture is running, which may be its own first try.
    x-source: https://github.com/paypal/paypal-rest-api-specifications/blob/ec4d8f36/openapi/payments_payment_v2.json
    target: $.paths.*.post
    x-paths: [/v2/payments/captures/*]
    update:
      x-tenaz-key: {in-flight: [{status: 409, code: PREVIOUS_REQUEST_IN_PROGRESS}]}
      x-tenaz-errors: {code: $response.body#/details/0/issue}
