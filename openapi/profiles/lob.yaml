overlay: 1.0.0
info: {title: Lob, version: "1"}
x-hosts: [api.lob.com]
actions:
  - description: Creating these four kinds of mail takes a key, which is kept for a day.
    x-source: https://github.com/lob/lob-openapi/blob/539ed451/lob-api-public.yml
    target: $.paths.*.post
    x-paths: [/postcards, /self_mailers, /letters, /checks, /v1/postcards, /v1/self_mailers, /v1/letters, /v1/checks]
    update:
      x-tenaz-key: {header: Idempotency-Key, lifetime: 24h}

  - description: These two declare the key, but are not among those for which it is promised.
    x-source: https://github.com/lob/lob-openapi/blob/539ed451/lob-api-public.yml
    target: $.paths.*.post
    x-paths: [/booklets, /snap_packs, /v1/booklets, /v1/snap_packs]
    update:
      x-tenaz-key: false
