overlay: 1.0.0
info: {title: lakeFS, version: "1"}
# lakeFS is self-hosted, so only --profile lakefs chooses this.
actions:
  - description: >-
      The opening signs a URL for each of at most 10,000 parts, numbered from 1, and uploadPart signs one again. On S3 all
      but the last have 5 MB or more. Each completion writes the path's entry anew, so a repeat could undo a later write.
    x-source: https://github.com/treeverse/lakeFS/blob/master/pkg/api/controller.go
    target: $.paths['/repositories/{repository}/branches/{branch}/staging/pmpu'].post
    update:
      x-tenaz-upload:
        upload-id: $response.body#/upload_id
        part-size: 8388608
        max-parts: 10000
        part-count: $request.query.parts
        part:
          urls: $response.body#/presigned_urls
          operation: uploadPart
          url: $response.body#/presigned_url
          upload-id: $request.path.uploadId
          carry: {$request.body#/physical_address: $response.body#/physical_address}
          index: $request.path.partNumber
          first-index: 1
          receipt: $response.header.ETag
        complete:
          operation: completePresignMultipartUpload
          upload-id: $request.path.uploadId
          carry: {$request.body#/physical_address: $response.body#/physical_address}
          parts: $request.body#/parts
          part-index: /part_number
          part-receipt: /etag
          once: true
          result: {size: $response.body#/size_bytes}
        abort:
          operation: abortPresignMultipartUpload
          upload-id: $request.path.uploadId
          carry: {$request.body#/physical_address: $response.body#/physical_address}
