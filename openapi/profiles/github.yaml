overlay: 1.0.0
info: {title: GitHub, version: "1"}
x-hosts: [api.github.com, uploads.github.com]
actions:
  - description: >-
      A rate limit gives a 403 or a 429, and the request is to be sent again later. The primary limit shows in a header.
      The secondary one may show only in the message, and then the wait is at least a minute.
    x-source: https://github.com/github/docs/blob/04140376/content/rest/using-the-rest-api/rate-limits-for-the-rest-api.md
    target: $
    update:
      x-tenaz-retry:
        refused: true
        throttled:
          - {status: 403, header: "X-RateLimit-Remaining: 0"}
          - {status: 403, header: Retry-After}
          - {status: 403, message: secondary rate limit, wait: 1m}
          - {status: 429, message: secondary rate limit, wait: 1m}
      x-tenaz-errors: {message: $response.body#/message}
  - description: The document declares no scheme. Every kind of token goes in the Authorization header, as a bearer token.
    x-source: https://docs.github.com/enterprise-server@3.13/rest/authentication/authenticating-to-the-rest-api
    target: $
    update:
      security: [{bearerAuth: []}]
      components:
        securitySchemes:
          bearerAuth:
            type: http
            scheme: bearer
            description: A personal access token, the token of an app's user or installation, or an app's JSON Web Token.
  - description: >-
      A header names the event, and the body's action tells its kinds apart. The document's ids are EVENT/ACTION, with hyphens
      for underscores. A hook that is set to send forms has the JSON in the field payload.
    x-source: https://docs.github.com/en/enterprise-cloud@latest/webhooks/webhook-events-and-payloads
    target: $
    update:
      x-tenaz-webhooks:
        event: $request.header.X-GitHub-Event
        id: $request.header.X-GitHub-Delivery
        names: {from: operationId, before: /, hyphen: _}
        payload: payload
