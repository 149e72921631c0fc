package: api
generate:
  client: true
  models: true
output-options:
  resolve-type-name-collisions: true
  response-type-suffix: HTTPResp
