overlay: 1.0.0
info: {title: Xero, version: "1"}
x-hosts: [api.xero.com]
actions:
  - description: A key has up to 128 characters. It is kept for "about 6 minutes", of which 5 can be relied on.
    x-source: https://github.com/XeroAPI/xero-prompt-library/blob/0042c94f/javascript/SKILL.md
    target: $.paths.*['post','put','patch']
    update:
      x-tenaz-key: {maxLength: 128, lifetime: 5m}

  - description: No other method honours it.
    x-source: https://github.com/XeroAPI/xero-prompt-library/blob/0042c94f/javascript/SKILL.md
    target: $.paths.*.delete
    update:
      x-tenaz-key: false
