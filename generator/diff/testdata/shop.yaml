openapi: 3.0.3
info: {title: Shop, version: "1"}
servers: [{url: "https://shop.example"}]
security: [{token: []}]
paths:
  /orders:
    get:
      operationId: listOrders
      x-tenaz-pages: {items: $response.body#/orders, next: $response.body#/more, into: $request.query.after}
      parameters:
        - {name: after, in: query, schema: {type: string}}
        - {name: ids, in: query, schema: {type: array, items: {type: string}}}
        - {name: size, in: query, schema: {type: integer}}
      responses:
        "200":
          description: a page
          content: {application/json: {schema: {$ref: "#/components/schemas/Page"}}}
    post:
      operationId: createOrder
      x-tenaz-key: {lifetime: 24h, in-flight: [BUSY]}
      parameters:
        - {name: Idempotency-Key, in: header, schema: {type: string, minLength: 16, maxLength: 128, pattern: "^[a-z0-9-]+$"}}
      requestBody: {required: false, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses:
        "201": {description: made, content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "409": {description: refused, content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}}
  /shops/{shop}/orders/{order}:
    parameters:
      - {name: shop, in: path, required: true, schema: {type: string}}
      - {name: order, in: path, required: true, schema: {type: string}}
    delete:
      operationId: dropOrder
      parameters: [{name: If-Match, in: header, required: false, schema: {type: string}}]
      responses: {"204": {description: gone}}
  /export:
    get:
      operationId: export
      x-tenaz-download: {etag: '"{sha256}"'}
      responses:
        "200": {description: bytes, content: {application/octet-stream: {}}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
    admin: {type: apiKey, in: header, name: X-Admin}
  schemas:
    Order:
      properties:
        tags: {type: array, items: {type: string}}
        state: {type: string, enum: [open, paid]}
        parent: {$ref: "#/components/schemas/Order"}
        payment: {$ref: "#/components/schemas/Payment"}
    Payment:
      oneOf: [{type: string}, {type: integer}, {type: boolean}]
    Receipt:
      properties: {total: {type: number}}
    Page:
      properties:
        orders: {type: array, items: {$ref: "#/components/schemas/Order"}}
        more: {type: string}
    Problem:
      properties:
        code: {type: string, enum: [BUSY, SOLD_OUT]}
        message: {type: string}
