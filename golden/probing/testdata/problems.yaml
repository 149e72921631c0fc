overlay: 1.0.0
info: {title: Problem details, version: "1"}
actions:
  - target: $.paths['/orders'].post.responses.default.content['application/json'].schema.properties
    update: {type: {type: string}}
  - target: $.paths['/orders'].post
    update: {x-tenaz-errors: {code: "$response.body#/type"}}
