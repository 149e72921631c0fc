openapi: 3.2.0
info: {title: Parts, version: "1"}
paths:
  /notes:
    post:
      operationId: addNotes
      requestBody:
        content:
          multipart/form-data:
            schema: {properties: {notes: {type: array, items: {type: string}}}}
            encoding: {notes: {contentType: application/json}}
      responses: {"204": {description: added}}
