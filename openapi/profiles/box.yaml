overlay: 1.0.0
info: {title: Box, version: "1"}
x-hosts: [api.box.com, upload.box.com]
actions:
  - description: >-
      A session sets the size of its parts, and refuses a range that it has. Parts and the commit carry a SHA-1. The commit
      lists what the parts were answered with, and after a 202 is to be sent again; nothing says so of any other answer.
    x-source: https://developer.box.com/guides/uploads/chunked/commit-session
    target: $.paths['/files/upload_sessions','/files/{file_id}/upload_sessions'].post
    update:
      x-tenaz-upload:
        size: $request.body#/file_size
        upload-id: $response.body#/id
        part-size: $response.body#/part_size
        part:
          operation: put_files_upload_sessions_id
          upload-id: $request.path.upload_session_id
          range: $request.header.content-range
          digest: {at: $request.header.digest, algorithm: sha1, form: 'sha={base64}'}
          receipt: $response.body#/part
        describe:
          operation: get_files_upload_sessions_id
          upload-id: $request.path.upload_session_id
          part-size: $response.body#/part_size
        status:
          operation: get_files_upload_sessions_id_parts
          upload-id: $request.path.upload_session_id
          parts: $response.body#/entries
          part-offset: /offset
          part-digest: {at: /sha1, algorithm: sha1, form: '{hex}'}
          part-receipt: ''
        complete:
          operation: post_files_upload_sessions_id_commit
          upload-id: $request.path.upload_session_id
          parts: $request.body#/parts
          digest: {at: $request.header.digest, algorithm: sha1, form: 'sha={base64}'}
          pending: [{status: 202}]
          once: true
          result:
            size: $response.body#/entries/0/size
            digest: {at: $response.body#/entries/0/sha1, algorithm: sha1, form: '{hex}'}
        abort: {operation: delete_files_upload_sessions_id, upload-id: $request.path.upload_session_id}
