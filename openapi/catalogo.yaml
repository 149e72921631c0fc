openapi: 3.1.0
info:
  title: Catálogo
  version: 1.0.0
  description: |
    Products, orders, bulk ingestion, analyses and webhooks of one company.

    Every write needs an Idempotency-Key. Sending a finished write again under
    its key returns the first receipt and changes nothing, so read the resource
    to learn its present state. Keys belong to the company, not to a credential:
    they outlive a rotation.

    Each response lists its common error codes. Others may occur.
servers:
  - url: https://catalogo.example/v1
security:
  - bearerAuth: []
x-tenaz-key:
  lifetime: 24h
  scope: account
  # The refusals that come only once the key was looked up and found unused. A 413
  # may come before that, and LOTE_CONFLITANTE also says that the key was used.
  conclusive:
    - {status: 404, code: NAO_ENCONTRADO}
    - {status: 409, code: ASSINATURA_INATIVA}
    - {status: 409, code: DESTINO_CATALOGO_OBRIGATORIO}
    - {status: 409, code: INGESTAO_ENCERRADA}
    - {status: 409, code: REVISAO_HUMANA_NECESSARIA}
    - {status: 412}
    - {status: 422}
tags:
  - {name: products, description: The items that a company sells.}
  - {name: orders, description: Purchases of products.}
  - {name: ingestion, description: Loading many products in numbered batches.}
  - {name: analyses, description: Background checks of the catalogue.}
  - {name: webhooks, description: Notices of events. They need a paid plan.}

paths:
  /produtos:
    get:
      operationId: listProducts
      tags: [products]
      summary: List products, oldest first
      parameters:
        - $ref: '#/components/parameters/Cursor'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: One page of products.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProductPage'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: createProduct
      tags: [products]
      summary: Add a product
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Product'}
      responses:
        '201':
          description: The new product.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Product'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/ConflictOrNoCatalog'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /produtos/{id}:
    parameters:
      - $ref: '#/components/parameters/ID'
    get:
      operationId: getProduct
      tags: [products]
      summary: Read a product
      responses:
        '200':
          description: The product as it is now.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Product'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: replaceProduct
      tags: [products]
      summary: Replace a product
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Product'}
      responses:
        '200':
          description: The product after the change.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Product'}
        '400': {$ref: '#/components/responses/BadKeyOrVersion'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/VersionChanged'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '428': {$ref: '#/components/responses/VersionRequired'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteProduct
      tags: [products]
      summary: Delete a product
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204':
          description: The product is gone.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
        '400': {$ref: '#/components/responses/BadKeyOrVersion'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/VersionChanged'}
        '428': {$ref: '#/components/responses/VersionRequired'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /pedidos:
    get:
      operationId: listOrders
      tags: [orders]
      summary: List orders, oldest first
      parameters:
        - $ref: '#/components/parameters/Cursor'
        - $ref: '#/components/parameters/Limit'
      responses:
        '200':
          description: One page of orders.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/OrderPage'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    post:
      operationId: createOrder
      tags: [orders]
      summary: Place an order
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Order'}
      responses:
        '201':
          description: The new order.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /pedidos/{id}:
    parameters:
      - $ref: '#/components/parameters/ID'
    get:
      operationId: getOrder
      tags: [orders]
      summary: Read an order
      responses:
        '200':
          description: The order as it is now.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    put:
      operationId: replaceOrder
      tags: [orders]
      summary: Replace an order
      description: The whole order is replaced, so send back every member that was read.
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Order'}
      responses:
        '200':
          description: The order after the change.
          headers:
            ETag: {$ref: '#/components/headers/ETag'}
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
        '400': {$ref: '#/components/responses/BadKeyOrVersion'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/VersionChanged'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '428': {$ref: '#/components/responses/VersionRequired'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}
    delete:
      operationId: deleteOrder
      tags: [orders]
      summary: Delete an order
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '204':
          description: The order is gone.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
        '400': {$ref: '#/components/responses/BadKeyOrVersion'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/Conflict'}
        '412': {$ref: '#/components/responses/VersionChanged'}
        '428': {$ref: '#/components/responses/VersionRequired'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /ingestoes:
    post:
      operationId: openIngestion
      tags: [ingestion]
      summary: Open an ingestion
      parameters:
        - $ref: '#/components/parameters/IngestionKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IngestionRequest'}
      responses:
        '201':
          description: The new, empty ingestion.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ingestion'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/ConflictOrNoCatalog'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /ingestoes/{id}:
    parameters:
      - $ref: '#/components/parameters/ID'
    get:
      operationId: getIngestion
      tags: [ingestion]
      summary: Read an ingestion
      responses:
        '200':
          description: The ingestion as it is now.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ingestion'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /ingestoes/{id}/lotes:
    parameters:
      - $ref: '#/components/parameters/ID'
    post:
      operationId: addBatch
      tags: [ingestion]
      summary: Add a batch of products
      description: A sequence number stands for one content. A product without an NCM code holds the ingestion for review.
      parameters:
        - $ref: '#/components/parameters/IngestionKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Batch'}
      responses:
        '202':
          description: The ingestion with the batch.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ingestion'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/Conflict'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /ingestoes/{id}/aplicar:
    parameters:
      - $ref: '#/components/parameters/ID'
    post:
      operationId: applyIngestion
      tags: [ingestion]
      summary: Add the ingested products to the catalogue
      parameters:
        - $ref: '#/components/parameters/IngestionKey'
      responses:
        '200':
          description: The applied ingestion.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ingestion'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/ConflictOrNeedsReview'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /analises:
    post:
      operationId: startAnalysis
      tags: [analyses]
      summary: Start looking for incomplete products
      x-tenaz-wait: {operation: getAnalysis, from: $response.body#/id, into: $request.path.id}
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AnalysisRequest'}
      responses:
        '202':
          description: The analysis, still running.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Analysis'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/ConflictOrNoCatalog'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /analises/{id}:
    parameters:
      - $ref: '#/components/parameters/ID'
    get:
      operationId: getAnalysis
      tags: [analyses]
      summary: Read the state of an analysis
      x-tenaz-wait: {state: $response.body#/estado, done: [concluida]}
      responses:
        '200':
          description: The analysis as it is now.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Analysis'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /analises/{id}/resultados:
    parameters:
      - $ref: '#/components/parameters/ID'
    get:
      operationId: getAnalysisResults
      tags: [analyses]
      summary: Read what a finished analysis found
      responses:
        '200':
          description: The findings.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AnalysisResults'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/AnalysisRunning'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /webhooks:
    post:
      operationId: createWebhook
      tags: [webhooks]
      summary: Subscribe a URL to events
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Webhook'}
      responses:
        '201':
          description: The new webhook.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '408': {$ref: '#/components/responses/BodyTimeout'}
        '409': {$ref: '#/components/responses/ConflictOrUnpaid'}
        '413': {$ref: '#/components/responses/TooLarge'}
        '415': {$ref: '#/components/responses/NotJSON'}
        '422': {$ref: '#/components/responses/Invalid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /webhooks/{id}/testar:
    parameters:
      - $ref: '#/components/parameters/ID'
    post:
      operationId: testWebhook
      tags: [webhooks]
      summary: Queue a test delivery
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      responses:
        '202':
          description: The queued delivery.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/ConflictOrUnpaid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /entregas/{id}/reenviar:
    parameters:
      - $ref: '#/components/parameters/ID'
    post:
      operationId: resendDelivery
      tags: [webhooks]
      summary: Queue a delivery again
      parameters:
        - $ref: '#/components/parameters/ResourceKey'
      responses:
        '202':
          description: The new delivery.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/IdempotentReplayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Delivery'}
        '400': {$ref: '#/components/responses/BadKey'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '403': {$ref: '#/components/responses/Forbidden'}
        '404': {$ref: '#/components/responses/NotFound'}
        '409': {$ref: '#/components/responses/ConflictOrUnpaid'}
        '429': {$ref: '#/components/responses/TooManyRequests'}
        '503': {$ref: '#/components/responses/Unavailable'}

# Deliveries are Standard Webhooks, and are repeated until they get a 2xx.
webhooks:
  analise.concluida:
    post:
      operationId: analysisFinished
      tags: [webhooks]
      summary: An analysis has its results
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tipo, analise]
              properties:
                tipo: {const: analise.concluida}
                analise: {$ref: '#/components/schemas/Analysis'}
      responses:
        '200': {description: The delivery was handled.}
  webhook.testado:
    post:
      operationId: webhookTested
      tags: [webhooks]
      summary: A test delivery was asked for
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [tipo, webhook_id]
              properties:
                tipo: {const: webhook.testado}
                webhook_id: {type: string}
      responses:
        '200': {description: The delivery was handled.}

x-tenaz-webhooks:
  event: $request.body#/tipo

components:
  securitySchemes:
    bearerAuth:
      type: http
      scheme: bearer
      description: An API key of the company.

  parameters:
    ID:
      name: id
      in: path
      required: true
      schema: {type: string}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: {type: string}
    Limit:
      name: limite
      in: query
      description: The most items that a page holds.
      schema: {type: integer, minimum: 1, maximum: 200, default: 50}
    ResourceKey:
      name: Idempotency-Key
      in: header
      required: true
      description: Names one logical write. Letters, digits and `._:-`.
      schema: {type: string, minLength: 16, maxLength: 128, pattern: '^[A-Za-z0-9._:-]+$'}
    IngestionKey:
      name: Idempotency-Key
      in: header
      required: true
      description: Names one logical write. Any characters but spaces.
      schema: {type: string, minLength: 16, maxLength: 200, pattern: '^\S+$'}
    IfMatch:
      name: If-Match
      in: header
      required: true
      description: The ETag of the last read, exactly as it came.
      schema: {type: string}

  headers:
    ETag:
      description: An opaque, strong tag of this state of the resource.
      schema: {type: string}
    IdempotentReplayed:
      description: True where this is the stored receipt of an earlier request.
      schema: {type: boolean}
    RetryAfter:
      description: Seconds to wait.
      schema: {type: integer}

  responses:
    BadKey:
      description: The key is missing or outside its grammar, or the body is not JSON.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [IDEMPOTENCIA_INVALIDA]}
    BadKeyOrVersion:
      description: The key is missing or outside its grammar, If-Match is not one strong tag of this API, or the body is not JSON.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [IDEMPOTENCIA_INVALIDA, VERSAO_INVALIDA]}
    Unauthorized:
      description: The credential is missing, unknown, expired or revoked.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [CREDENCIAL_INVALIDA]}
    Forbidden:
      description: The credential lacks the scope.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    NotFound:
      description: This company has no such resource.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    BodyTimeout:
      description: The body took too long to arrive.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    Conflict:
      description: The key, or the sequence number of a batch, already stands for another request.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [LOTE_CONFLITANTE]}
    ConflictOrNoCatalog:
      description: The key stands for another request, or the company has several catalogues and none was named.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [LOTE_CONFLITANTE, DESTINO_CATALOGO_OBRIGATORIO]}
    ConflictOrNeedsReview:
      description: The key stands for another request, or a person must review the ingestion first.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [LOTE_CONFLITANTE, REVISAO_HUMANA_NECESSARIA]}
    ConflictOrUnpaid:
      description: The key stands for another request, or the company has no paid plan.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [LOTE_CONFLITANTE, ASSINATURA_INATIVA]}
    AnalysisRunning:
      description: The analysis has not finished.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [ANALISE_NAO_CONCLUIDA]}
    VersionChanged:
      description: The resource changed after the read that gave this ETag.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [VERSAO_DIVERGENTE]}
    TooLarge:
      description: The body is over 1 MiB, or the batch over 500 products.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    NotJSON:
      description: The body is compressed, or is not application/json.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    Invalid:
      description: A value breaks the schema. `caminho` names it.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [REQUISICAO_INVALIDA]}
    VersionRequired:
      description: If-Match is missing.
      content:
        application/json:
          schema:
            allOf:
              - $ref: '#/components/schemas/ErrorEnvelope'
              - type: object
                properties:
                  erro:
                    type: object
                    properties:
                      codigo: {type: string, enum: [VERSAO_OBRIGATORIA]}
    TooManyRequests:
      description: Too many requests. Wait, and send fewer at once.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}
    Unavailable:
      description: The service is down for a while. Wait, and keep the key.
      headers:
        Retry-After: {$ref: '#/components/headers/RetryAfter'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ErrorEnvelope'}

  schemas:
    ErrorEnvelope:
      type: object
      required: [erro]
      properties:
        erro: {$ref: '#/components/schemas/ErrorDetail'}
    ErrorDetail:
      type: object
      required: [codigo, mensagem, request_id]
      properties:
        codigo: {type: string, description: What programs decide on.}
        mensagem: {type: string, description: For people. Its wording may change.}
        request_id: {type: string, format: uuid, description: What support asks for.}
        caminho: {type: string, description: 'The field at fault, if there is one.', example: 'produtos[3].ncm'}

    Product:
      type: object
      description: An item of a catalogue.
      required: [sku, nome]
      properties:
        id: {type: string, readOnly: true}
        versao: {type: integer, readOnly: true, description: Counts changes. It is not the ETag.}
        catalogo_id: {type: string, description: Needed where the company has several catalogues.}
        sku: {type: string, minLength: 1}
        nome: {type: string, minLength: 1}
        ncm: {type: string, pattern: '^[0-9]{8}$', description: The Mercosur tariff code.}
        preco_centavos: {type: integer, format: int64, minimum: 0}
        descricao: {type: [string, 'null']}
    ProductPage:
      type: object
      required: [dados]
      properties:
        dados: {type: array, items: {$ref: '#/components/schemas/Product'}}
        next_cursor: {type: string, description: Absent on the last page.}

    Order:
      type: object
      description: A purchase. Members that are not listed here are stored and returned too.
      required: [cliente, itens]
      properties:
        id: {type: string, readOnly: true}
        versao: {type: integer, readOnly: true, description: Counts changes. It is not the ETag.}
        cliente: {type: string, minLength: 1, description: Who buys.}
        itens: {type: array, minItems: 1, items: {$ref: '#/components/schemas/OrderItem'}}
        observacao: {type: [string, 'null'], description: A free note.}
    OrderItem:
      type: object
      required: [sku, quantidade]
      properties:
        sku: {type: string, minLength: 1}
        quantidade: {type: integer, format: int64, minimum: 1}
    OrderPage:
      type: object
      required: [dados]
      properties:
        dados: {type: array, items: {$ref: '#/components/schemas/Order'}}
        next_cursor: {type: string, description: Absent on the last page.}

    IngestionRequest:
      type: object
      properties:
        catalogo_id: {type: string, description: Needed where the company has several catalogues.}
    Ingestion:
      type: object
      required: [id, catalogo_id, estado, total_produtos]
      properties:
        id: {type: string}
        catalogo_id: {type: string}
        estado: {$ref: '#/components/schemas/IngestionState'}
        total_produtos: {type: integer}
    IngestionState:
      type: string
      enum: [aberta, precisa_revisao, aplicada]
    Batch:
      type: object
      required: [sequencia, produtos]
      properties:
        sequencia: {type: integer, minimum: 1}
        produtos: {type: array, minItems: 1, maxItems: 500, items: {$ref: '#/components/schemas/Product'}}

    AnalysisRequest:
      type: object
      properties:
        catalogo_id: {type: string, description: Needed where the company has several catalogues.}
    Analysis:
      type: object
      required: [id, catalogo_id, estado]
      properties:
        id: {type: string}
        catalogo_id: {type: string}
        estado: {$ref: '#/components/schemas/AnalysisState'}
    AnalysisState:
      type: string
      enum: [em_andamento, concluida]
    AnalysisResults:
      type: object
      required: [achados]
      properties:
        achados: {type: array, items: {$ref: '#/components/schemas/Finding'}}
    Finding:
      type: object
      required: [produto_id, campo]
      properties:
        produto_id: {type: string}
        campo: {type: string, description: The member that the product lacks.}

    Webhook:
      type: object
      required: [url]
      properties:
        id: {type: string, readOnly: true}
        url: {type: string, format: uri, pattern: '^https://'}
        eventos: {type: array, items: {type: string}, description: All events where absent.}
    Delivery:
      type: object
      required: [id, webhook_id]
      properties:
        id: {type: string}
        webhook_id: {type: string}
