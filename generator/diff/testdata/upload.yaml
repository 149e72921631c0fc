openapi: 3.0.3
info: {title: Uploads, version: "1"}
paths:
  /uploads:
    post:
      operationId: open
      x-tenaz-upload:
        protocol: parts
        upload-id: $response.body#/name
        part-size: 1024
        part: {operation: putPart, upload-id: $request.path.upload, index: $request.header.Part-Number, first-index: 1}
        complete: {operation: complete, upload-id: $request.path.upload}
      responses: {"201": {description: open, content: {application/json: {schema: {properties: {name: {type: string}}}}}}}
  /uploads/{upload}:
    parameters: [{name: upload, in: path, required: true, schema: {type: string}}]
    put:
      operationId: putPart
      parameters: [{name: Part-Number, in: header, required: true, schema: {type: integer}}]
      requestBody: {content: {application/octet-stream: {}}}
      responses: {"204": {description: stored}}
    post:
      operationId: complete
      responses: {"204": {description: published}}
