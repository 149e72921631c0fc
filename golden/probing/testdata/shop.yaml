openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "http://127.0.0.1:2"}]
security: [{token: []}]
x-shared:
  order: &order
    requestBody:
      required: true
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Order'}
          example: {note: private-note, customerId: c1}
    responses: &responses
      '201':
        description: The order.
        content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
      default: &failure
        description: A failure.
        content: {application/json: {schema: {properties: {code: {type: string}, message: {type: string}}}}}
paths:
  /orders:
    post: {<<: *order, operationId: keyed, parameters: [{name: Idempotency-Key, in: header, schema: {type: string}}]}
  /required:
    post: {<<: *order, operationId: required, parameters: [{name: Idempotency-Key, in: header, required: true, schema: {type: string}}]}
  /doubted:
    post: {<<: *order, operationId: doubted, parameters: [{name: Idempotency-Key, in: header, deprecated: true, schema: {type: string}}]}
  /brief:
    post: {<<: *order, operationId: brief, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, scope: account}}
  /unkeyed:
    servers: [{url: "http://127.0.0.1:3"}]
    post: {<<: *order, operationId: unkeyed}
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: read, responses: *responses}
    put: {<<: *order, operationId: replace, parameters: [{name: If-Match, in: header, required: true, schema: {type: string}}]}
  /files/{name}:
    get:
      operationId: download
      parameters: [{name: name, in: path, required: true, schema: {type: string}}]
      responses:
        '200': {description: The file., content: {application/octet-stream: {schema: {type: string, format: binary}}}}
  /forms/{ids}:
    post:
      operationId: form
      security: [{login: [], session: []}]
      x-tenaz-key: {query: once, pattern: '^k[0-9]{40}$'}
      parameters:
        - {name: ids, in: path, required: true, style: label, schema: {type: array, items: {type: integer}}}
        - {name: tags, in: query, style: pipeDelimited, explode: false, schema: {type: array, items: {type: string}}}
        - {name: Version, in: header, required: true, schema: {type: string, enum: [v2]}}
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [amount]
              properties:
                amount: {type: integer, example: 9007199254740993}
                note: {type: string, example: a&b}
      responses: *responses
  /bare:
    post:
      operationId: bare
      requestBody: {content: {application/json: {schema: {properties: {idempotency_key: {type: string}}}}}}
      responses: *responses
  /parts:
    post:
      operationId: parts
      security: [{inQuery: []}]
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {file: {type: string, format: binary}, idempotency_key: {type: string}}}
            example: {file: content, idempotency_key: of-the-example}
      responses: *responses
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    login: {type: http, scheme: basic}
    session: {type: apiKey, in: cookie, name: session}
    inQuery: {type: apiKey, in: query, name: api_key}
  schemas:
    Order:
      properties:
        id: {type: string}
        ticket: {type: string}
        note: {type: string}
        customerId: {type: string}
