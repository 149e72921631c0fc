openapi: 3.0.3
info:
  title: Simulation
  version: 1.0.0
  description: |
    One write under every combination of what a document can declare of its key,
    and uploads in parts and in tus. A scenario uses an operation whose
    declarations are true of its server.
security:
  - bearerAuth: []

x-shared:
  twin: &twin [{status: 409}, {status: 422, code: "704"}]
  applied: &applied [{status: 409, header: X-Accepted-Id}]
  conclusive: &conclusive [{status: 402}, {status: 412}, {status: 422, code: REFUSED}]
  failure: &failure {$ref: '#/components/responses/Failure'}
  order: &order
    requestBody:
      required: true
      content: {application/json: {schema: {$ref: '#/components/schemas/Order'}}}
    responses:
      '201':
        description: The order is placed.
        content: {application/json: {schema: {$ref: '#/components/schemas/Receipt'}}}
      '302': {description: The session has ended; sign in at Location.}
      default: *failure
  open: &open
    requestBody:
      required: true
      content: {application/json: {schema: {$ref: '#/components/schemas/Source'}}}
    responses:
      '201': {$ref: '#/components/responses/Draft'}
      default: *failure
  parts: &parts
    size: $request.body#/size
    sha256: $request.body#/sha256
    upload-id: $response.body#/id
    part-size: 4
    part: {operation: putPart, upload-id: $request.path.id, index: $request.path.n}
    complete: {operation: completeDraft, upload-id: $request.path.id}
  status: &status
    operation: getDraft
    upload-id: $request.path.id
    parts: $response.body#/parts
    part-index: /n
  tus: &tus
    parameters:
      - {name: Upload-Metadata, in: header, required: true, schema: {type: string}}
    responses:
      '201': {description: The upload is at Location.}
      default: *failure
    x-tenaz-upload: {protocol: tus}

paths:
  /orders/unkeyed: {post: {<<: *order, operationId: unkeyed}}

  # Each name spells its declarations, as simulation.Declared does.
  /orders/order: {post: {<<: *order, operationId: order, x-tenaz-key: {header: Idempotency-Key}}}
  /orders/orderConclusive: {post: {<<: *order, operationId: orderConclusive, x-tenaz-key: {header: Idempotency-Key, conclusive: *conclusive}}}
  /orders/orderApplied: {post: {<<: *order, operationId: orderApplied, x-tenaz-key: {header: Idempotency-Key, applied: *applied}}}
  /orders/orderAppliedConclusive: {post: {<<: *order, operationId: orderAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, applied: *applied, conclusive: *conclusive}}}
  /orders/orderTwin: {post: {<<: *order, operationId: orderTwin, x-tenaz-key: {header: Idempotency-Key, in-flight: *twin}}}
  /orders/orderTwinConclusive: {post: {<<: *order, operationId: orderTwinConclusive, x-tenaz-key: {header: Idempotency-Key, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderTwinApplied: {post: {<<: *order, operationId: orderTwinApplied, x-tenaz-key: {header: Idempotency-Key, in-flight: *twin, applied: *applied}}}
  /orders/orderTwinAppliedConclusive: {post: {<<: *order, operationId: orderTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}
  /orders/orderShort: {post: {<<: *order, operationId: orderShort, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s}}}
  /orders/orderShortConclusive: {post: {<<: *order, operationId: orderShortConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, conclusive: *conclusive}}}
  /orders/orderShortApplied: {post: {<<: *order, operationId: orderShortApplied, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, applied: *applied}}}
  /orders/orderShortAppliedConclusive: {post: {<<: *order, operationId: orderShortAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, applied: *applied, conclusive: *conclusive}}}
  /orders/orderShortTwin: {post: {<<: *order, operationId: orderShortTwin, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, in-flight: *twin}}}
  /orders/orderShortTwinConclusive: {post: {<<: *order, operationId: orderShortTwinConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderShortTwinApplied: {post: {<<: *order, operationId: orderShortTwinApplied, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, in-flight: *twin, applied: *applied}}}
  /orders/orderShortTwinAppliedConclusive: {post: {<<: *order, operationId: orderShortTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 10s, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}
  /orders/orderLong: {post: {<<: *order, operationId: orderLong, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h}}}
  /orders/orderLongConclusive: {post: {<<: *order, operationId: orderLongConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, conclusive: *conclusive}}}
  /orders/orderLongApplied: {post: {<<: *order, operationId: orderLongApplied, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, applied: *applied}}}
  /orders/orderLongAppliedConclusive: {post: {<<: *order, operationId: orderLongAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, applied: *applied, conclusive: *conclusive}}}
  /orders/orderLongTwin: {post: {<<: *order, operationId: orderLongTwin, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, in-flight: *twin}}}
  /orders/orderLongTwinConclusive: {post: {<<: *order, operationId: orderLongTwinConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderLongTwinApplied: {post: {<<: *order, operationId: orderLongTwinApplied, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, in-flight: *twin, applied: *applied}}}
  /orders/orderLongTwinAppliedConclusive: {post: {<<: *order, operationId: orderLongTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, lifetime: 24h, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccount: {post: {<<: *order, operationId: orderAccount, x-tenaz-key: {header: Idempotency-Key, scope: account}}}
  /orders/orderAccountConclusive: {post: {<<: *order, operationId: orderAccountConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, conclusive: *conclusive}}}
  /orders/orderAccountApplied: {post: {<<: *order, operationId: orderAccountApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, applied: *applied}}}
  /orders/orderAccountAppliedConclusive: {post: {<<: *order, operationId: orderAccountAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccountTwin: {post: {<<: *order, operationId: orderAccountTwin, x-tenaz-key: {header: Idempotency-Key, scope: account, in-flight: *twin}}}
  /orders/orderAccountTwinConclusive: {post: {<<: *order, operationId: orderAccountTwinConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderAccountTwinApplied: {post: {<<: *order, operationId: orderAccountTwinApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, in-flight: *twin, applied: *applied}}}
  /orders/orderAccountTwinAppliedConclusive: {post: {<<: *order, operationId: orderAccountTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccountShort: {post: {<<: *order, operationId: orderAccountShort, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s}}}
  /orders/orderAccountShortConclusive: {post: {<<: *order, operationId: orderAccountShortConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, conclusive: *conclusive}}}
  /orders/orderAccountShortApplied: {post: {<<: *order, operationId: orderAccountShortApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, applied: *applied}}}
  /orders/orderAccountShortAppliedConclusive: {post: {<<: *order, operationId: orderAccountShortAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccountShortTwin: {post: {<<: *order, operationId: orderAccountShortTwin, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, in-flight: *twin}}}
  /orders/orderAccountShortTwinConclusive: {post: {<<: *order, operationId: orderAccountShortTwinConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderAccountShortTwinApplied: {post: {<<: *order, operationId: orderAccountShortTwinApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, in-flight: *twin, applied: *applied}}}
  /orders/orderAccountShortTwinAppliedConclusive: {post: {<<: *order, operationId: orderAccountShortTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 10s, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccountLong: {post: {<<: *order, operationId: orderAccountLong, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h}}}
  /orders/orderAccountLongConclusive: {post: {<<: *order, operationId: orderAccountLongConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, conclusive: *conclusive}}}
  /orders/orderAccountLongApplied: {post: {<<: *order, operationId: orderAccountLongApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, applied: *applied}}}
  /orders/orderAccountLongAppliedConclusive: {post: {<<: *order, operationId: orderAccountLongAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, applied: *applied, conclusive: *conclusive}}}
  /orders/orderAccountLongTwin: {post: {<<: *order, operationId: orderAccountLongTwin, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, in-flight: *twin}}}
  /orders/orderAccountLongTwinConclusive: {post: {<<: *order, operationId: orderAccountLongTwinConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, in-flight: *twin, conclusive: *conclusive}}}
  /orders/orderAccountLongTwinApplied: {post: {<<: *order, operationId: orderAccountLongTwinApplied, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, in-flight: *twin, applied: *applied}}}
  /orders/orderAccountLongTwinAppliedConclusive: {post: {<<: *order, operationId: orderAccountLongTwinAppliedConclusive, x-tenaz-key: {header: Idempotency-Key, scope: account, lifetime: 24h, in-flight: *twin, applied: *applied, conclusive: *conclusive}}}

  /drafts/keyed:
    post:
      <<: *open
      operationId: openKeyed
      x-tenaz-key: {header: Idempotency-Key}
      x-tenaz-upload:
        <<: *parts
        status: {<<: *status, part-sha256: /sha256, published: {at: $response.body#/state, equals: published}}
  /drafts/unkeyed:
    post:
      <<: *open
      operationId: openUnkeyed
      x-tenaz-upload: {<<: *parts, status: *status}
  /draft/{id}:
    get:
      operationId: getDraft
      parameters:
        - &id {name: id, in: path, required: true, schema: {type: string}}
      responses:
        '200': {$ref: '#/components/responses/Draft'}
        default: *failure
  /draft/{id}/parts/{n}:
    put:
      operationId: putPart
      parameters:
        - *id
        - {name: n, in: path, required: true, schema: {type: integer}}
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      responses:
        '200':
          description: The part is stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/Part'}}}
        default: *failure
  /draft/{id}/complete:
    post:
      operationId: completeDraft
      parameters: [*id]
      responses:
        '200':
          description: The draft is published.
          content: {application/json: {schema: {$ref: '#/components/schemas/Source'}}}
        default: *failure

  /files/keyed: {post: {<<: *tus, operationId: createKeyed, x-tenaz-key: {header: Idempotency-Key}}}
  /files/unkeyed: {post: {<<: *tus, operationId: createUnkeyed}}

components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}
  responses:
    Draft:
      description: The draft.
      content: {application/json: {schema: {$ref: '#/components/schemas/Draft'}}}
    Failure:
      description: An error.
      content: {application/json: {schema: {$ref: '#/components/schemas/Failure'}}}
  schemas:
    Order:
      type: object
      required: [deed, revision]
      properties:
        deed: {type: string}
        revision: {type: integer}
    Receipt:
      type: object
      required: [id, deed]
      properties:
        id: {type: string}
        deed: {type: string}
    Source:
      type: object
      required: [deed, size, sha256]
      properties:
        deed: {type: string}
        size: {type: integer, format: int64}
        sha256: {type: string}
    Draft:
      type: object
      required: [id, state, parts]
      properties:
        id: {type: string}
        state: {type: string, enum: [open, published]}
        parts: {type: array, items: {$ref: '#/components/schemas/Part'}}
    Part:
      type: object
      required: [n, sha256]
      properties:
        n: {type: integer}
        sha256: {type: string}
    Failure:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code]
          properties:
            code: {type: string}
            message: {type: string}
