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
  - description: A batch ends as completed, failed, expired or cancelled. One that is cancelling has not ended.
    x-source: https://github.com/openai/openai-python/blob/v1.75.0/src/openai/types/batch.py
    target: $.paths['/batches/{batch_id}'].get
    update:
      x-tenaz-wait: {state: $response.body#/status, done: [completed], failed: [failed, expired, cancelled]}
  - description: A batch is read by its id.
    x-source: https://github.com/openai/openai-python/blob/v1.75.0/src/openai/types/batch.py
    target: $.paths['/batches'].post
    update:
      x-tenaz-wait: {operation: retrieveBatch, from: $response.body#/id, into: $request.path.batch_id}
  - description: A fine-tuning job ends as succeeded, failed or cancelled.
    x-source: https://github.com/openai/openai-python/blob/116db595/src/openai/types/fine_tuning/fine_tuning_job.py
    target: $.paths['/fine_tuning/jobs/{fine_tuning_job_id}'].get
    update:
      x-tenaz-wait: {state: $response.body#/status, done: [succeeded], failed: [failed, cancelled]}
  - description: A fine-tuning job is read by its id.
    x-source: https://github.com/openai/openai-python/blob/116db595/src/openai/types/fine_tuning/fine_tuning_job.py
    target: $.paths['/fine_tuning/jobs'].post
    update:
      x-tenaz-wait: {operation: retrieveFineTuningJob, from: $response.body#/id, into: $request.path.fine_tuning_job_id}
  - description: An event has its name in type. Deliveries are Standard Webhooks, whose signed header gives their id.
    x-source: https://github.com/openai/openai-go/blob/4e5a07a6/webhooks/webhook_helpers.go
    target: $
    update:
      x-tenaz-webhooks: {event: $request.body#/type}
