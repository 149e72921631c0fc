overlay: 1.0.0
info: {title: OpenAI, version: "1"}
x-hosts: [api.openai.com]
actions:
  - description: OpenAI's own client lets X-Should-Retry overrule the status. No key is documented, so no write repeats.
    x-source: https://github.com/openai/openai-go/blob/015dc5e4/internal/requestconfig/requestconfig.go
    target: $
    update:
      x-tenaz-retry:
        again: [{header: "X-Should-Retry: true"}]
        final: [{header: "X-Should-Retry: false"}]
  - description: >-
      A part is a file of at most 64 MB, an upload has at most 8 GB, and its completion lists the ids of the parts in order.
      Nothing says that a completion may be repeated. The encoding of md5 is not stated; hex is the usual one.
    x-source: https://platform.openai.com/docs/api-reference/uploads
    target: $.paths['/uploads'].post
    update:
      x-tenaz-upload:
        size: $request.body#/bytes
        upload-id: $response.body#/id
        part-size: 8388608
        part:
          operation: addUploadPart
          upload-id: $request.path.upload_id
          content: $request.body#/data
          receipt: $response.body#/id
        complete:
          operation: completeUpload
          upload-id: $request.path.upload_id
          parts: $request.body#/part_ids
          digest: {at: $request.body#/md5, algorithm: md5, form: '{hex}'}
          once: true
          published: {at: $response.body#/status, equals: completed}
        abort: {operation: cancelUpload, upload-id: $request.path.upload_id}
