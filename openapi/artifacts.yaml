openapi: 3.0.3
info:
  title: Artifacts
  version: 1.0.0
  description: |
    A store of immutable blobs. A blob is uploaded as a draft, slice by slice,
    and read in ranges. What is said about a blob (its metadata, its assets and
    whether it is in the trash) changes only under If-Match.
servers:
  - url: https://artifacts.example/v1
security:
  - bearerAuth: []
tags:
  - {name: drafts, description: Uploads under way.}
  - {name: blobs, description: Published blobs.}

paths:
  /drafts:
    post:
      operationId: openDraft
      tags: [drafts]
      summary: Opens an upload.
      description: The draft stays open until it is sealed, is dropped or expires.
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          schema: {type: string, minLength: 16, maxLength: 128, pattern: '^[A-Za-z0-9._:-]+$'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DraftRequest'}
      responses:
        '201': {$ref: '#/components/responses/Draft'}
        default: {$ref: '#/components/responses/Failure'}
      x-tenaz-key: {header: Idempotency-Key, lifetime: 24h}
      x-tenaz-upload:
        size: $request.body#/length
        sha256: $request.body#/digest
        upload-id: $response.body#/ref
        part-size: $response.body#/slice_length
        part:
          operation: putSlice
          upload-id: $request.path.draft
          index: $request.path.n
          first-index: 1
          sha256: $request.header.Slice-Digest
        status:
          operation: getDraft
          upload-id: $request.path.draft
          part-size: $response.body#/slice_length
          parts: $response.body#/slices
          part-index: /n
          part-sha256: /digest
          published: {at: $response.body#/phase, equals: sealed}
        complete: {operation: sealDraft, upload-id: $request.path.draft}
        abort: {operation: dropDraft, upload-id: $request.path.draft}

  /drafts/{draft}:
    parameters:
      - $ref: '#/components/parameters/Draft'
    get:
      operationId: getDraft
      tags: [drafts]
      summary: Tells which slices of an upload are stored.
      responses:
        '200': {$ref: '#/components/responses/Draft'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: dropDraft
      tags: [drafts]
      summary: Deletes an open upload and its slices.
      responses:
        '204': {description: The draft is gone.}
        default: {$ref: '#/components/responses/Failure'}

  /drafts/{draft}/slices/{n}:
    put:
      operationId: putSlice
      tags: [drafts]
      summary: Stores one slice.
      description: |
        Every slice but the last has the draft's slice_length. The same slice
        again is harmless, and another under the same number is a conflict. An
        empty blob has one empty slice, which seals its draft.
      parameters:
        - $ref: '#/components/parameters/Draft'
        - name: n
          in: path
          required: true
          description: The number of the slice, from 1.
          schema: {type: integer, minimum: 1}
        - name: Slice-Digest
          in: header
          required: true
          schema: {$ref: '#/components/schemas/Digest'}
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema: {type: string, format: binary}
      responses:
        '200':
          description: The slice is stored.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Slice'}
        default: {$ref: '#/components/responses/Failure'}

  /drafts/{draft}/seal:
    post:
      operationId: sealDraft
      tags: [drafts]
      summary: Publishes a draft as a blob.
      description: Sealing a sealed draft returns the same blob.
      parameters:
        - $ref: '#/components/parameters/Draft'
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        default: {$ref: '#/components/responses/Failure'}

  /blobs/{blob}:
    parameters:
      - $ref: '#/components/parameters/Blob'
    get:
      operationId: describeBlob
      tags: [blobs]
      summary: Tells a blob's length, digest and present state.
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        default: {$ref: '#/components/responses/Failure'}
    delete:
      operationId: trashBlob
      tags: [blobs]
      summary: Moves a blob to the trash, where its content cannot be read.
      parameters:
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        '412': {$ref: '#/components/responses/Failure'}
        '428': {$ref: '#/components/responses/Failure'}
        default: {$ref: '#/components/responses/Failure'}

  /blobs/{blob}/content:
    get:
      operationId: readBlob
      tags: [blobs]
      summary: Returns a blob's bytes, or a range of them.
      parameters:
        - $ref: '#/components/parameters/Blob'
        - {name: Range, in: header, schema: {type: string, example: bytes=0-1023}}
        - {name: If-Range, in: header, schema: {type: string}}
      responses:
        '200': {$ref: '#/components/responses/Content'}
        '206': {$ref: '#/components/responses/Content'}
        default: {$ref: '#/components/responses/Failure'}
      x-tenaz-download:
        describe:
          operation: describeBlob
          size: $response.body#/length
          sha256: $response.body#/digest

  /blobs/{blob}/metadata:
    put:
      operationId: replaceMetadata
      tags: [blobs]
      summary: Replaces a blob's metadata.
      parameters:
        - $ref: '#/components/parameters/Blob'
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Metadata'}
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        '412': {$ref: '#/components/responses/Failure'}
        '428': {$ref: '#/components/responses/Failure'}
        default: {$ref: '#/components/responses/Failure'}

  /blobs/{blob}/assets:
    put:
      operationId: replaceAssets
      tags: [blobs]
      summary: Replaces the list of blobs that accompany a blob.
      parameters:
        - $ref: '#/components/parameters/Blob'
        - $ref: '#/components/parameters/IfMatch'
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: array
              items: {$ref: '#/components/schemas/Asset'}
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        '412': {$ref: '#/components/responses/Failure'}
        '428': {$ref: '#/components/responses/Failure'}
        default: {$ref: '#/components/responses/Failure'}

  /blobs/{blob}/restore:
    post:
      operationId: restoreBlob
      tags: [blobs]
      summary: Takes a blob out of the trash.
      parameters:
        - $ref: '#/components/parameters/Blob'
        - $ref: '#/components/parameters/IfMatch'
      responses:
        '200': {$ref: '#/components/responses/Blob'}
        '412': {$ref: '#/components/responses/Failure'}
        '428': {$ref: '#/components/responses/Failure'}
        default: {$ref: '#/components/responses/Failure'}

components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}

  parameters:
    Draft: {name: draft, in: path, required: true, schema: {type: string}}
    Blob: {name: blob, in: path, required: true, schema: {type: string}}
    IfMatch:
      name: If-Match
      in: header
      required: true
      description: The ETag of the blob's description, as last read.
      schema: {type: string}

  responses:
    Draft:
      description: The draft.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Draft'}
    Blob:
      description: The blob's description.
      headers:
        ETag:
          description: Changes with the metadata, the assets and the state.
          schema: {type: string}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Blob'}
    Content:
      description: The bytes.
      headers:
        ETag:
          description: The blob's digest, in quotes.
          schema: {type: string}
        Content-Range:
          schema: {type: string}
      content:
        application/octet-stream:
          schema: {type: string, format: binary}
    Failure:
      description: The request was not carried out.
      headers:
        Retry-After:
          description: On 429 and 503, how many seconds to wait.
          schema: {type: string}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Failure'}

  schemas:
    Digest:
      type: string
      description: A SHA-256 in lower-case hex.
      pattern: '^[0-9a-f]{64}$'
    DraftRequest:
      type: object
      required: [name, length, digest]
      properties:
        name: {type: string, minLength: 1}
        length: {type: integer, format: int64, minimum: 0}
        digest: {$ref: '#/components/schemas/Digest'}
        metadata: {$ref: '#/components/schemas/Metadata'}
    Draft:
      type: object
      required: [ref, phase, length, digest, slice_length, slices, expires_at]
      properties:
        ref: {type: string}
        phase: {type: string, enum: [open, sealed]}
        length: {type: integer, format: int64}
        digest: {$ref: '#/components/schemas/Digest'}
        slice_length: {type: integer, format: int64}
        slices:
          type: array
          items: {$ref: '#/components/schemas/Slice'}
        expires_at: {type: string, format: date-time}
    Slice:
      type: object
      required: [n, length, digest]
      properties:
        n: {type: integer}
        length: {type: integer, format: int64}
        digest: {$ref: '#/components/schemas/Digest'}
    Blob:
      type: object
      required: [id, name, length, digest, state]
      properties:
        id: {type: string}
        name: {type: string}
        length: {type: integer, format: int64}
        digest: {$ref: '#/components/schemas/Digest'}
        state: {type: string, enum: [available, trashed]}
        metadata: {$ref: '#/components/schemas/Metadata'}
        assets:
          type: array
          items: {$ref: '#/components/schemas/Asset'}
    Metadata:
      type: object
      additionalProperties: {type: string}
    Asset:
      type: object
      required: [role, blob]
      properties:
        role: {type: string, example: preview}
        blob: {type: string}
    Failure:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message, request_id]
          properties:
            code:
              type: string
              enum:
                - UNAUTHENTICATED
                - NOT_FOUND
                - INVALID_REQUEST
                - KEY_REUSED
                - DRAFT_EXPIRED
                - DRAFT_SEALED
                - DRAFT_INCOMPLETE
                - SLICE_CONFLICT
                - DIGEST_MISMATCH
                - BLOB_TRASHED
                - VERSION_REQUIRED
                - VERSION_MISMATCH
                - UNAVAILABLE
            message: {type: string}
            request_id: {type: string}
