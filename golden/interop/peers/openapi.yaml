openapi: 3.0.3
info:
  title: Comparison
  version: '1'
  description: The API that tenaz and its peers are compared on. Project has the size and mix of a repository in GitHub's API.
security:
  - bearerAuth: []
  - headerKey: []
  - queryKey: []
paths:
  /orders:
    get:
      operationId: listOrders
      parameters:
        - {name: starting_after, in: query, schema: {type: string}}
      responses:
        '200':
          description: A page of orders.
          content:
            application/json:
              schema:
                type: object
                required: [data, has_more]
                properties:
                  data: {type: array, items: {$ref: '#/components/schemas/Order'}}
                  has_more: {type: boolean}
    post:
      operationId: createOrder
      x-tenaz-key: {applied: [{status: 409, header: X-Accepted-Id}]}
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string, minLength: 16, maxLength: 128}}
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses:
        '200': {$ref: '#/components/responses/Order'}
  /payments:
    post:
      operationId: createPayment
      description: A write whose server forgets keys soon.
      x-tenaz-key: {lifetime: 2s}
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string, minLength: 16, maxLength: 128}}
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses:
        '200': {$ref: '#/components/responses/Order'}
  /gifts:
    post:
      operationId: createGift
      description: A write that takes no key.
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses:
        '200': {$ref: '#/components/responses/Order'}
  /orders/{id}:
    parameters:
      - {name: id, in: path, required: true, schema: {type: string}}
    get:
      operationId: getOrder
      responses:
        '200': {$ref: '#/components/responses/Order'}
    put:
      operationId: replaceOrder
      parameters:
        - {name: Idempotency-Key, in: header, required: true, schema: {type: string, minLength: 16, maxLength: 128}}
        - {name: If-Match, in: header, required: true, schema: {type: string}}
      requestBody: {$ref: '#/components/requestBodies/Order'}
      responses:
        '200': {$ref: '#/components/responses/Order'}
  /projects:
    get:
      operationId: listProjects
      responses:
        '200':
          description: A page of projects.
          content:
            application/json:
              schema: {type: array, items: {$ref: '#/components/schemas/Project'}}
  /blobs/{blob}:
    get:
      operationId: describeBlob
      parameters:
        - {name: blob, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The size and SHA-256 of a blob.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Blob'}
  /blobs/{blob}/content:
    get:
      operationId: readBlob
      parameters:
        - {name: blob, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The bytes of a blob.
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
      x-tenaz-download:
        describe: {operation: describeBlob, size: $response.body#/length, sha256: $response.body#/digest}
components:
  securitySchemes:
    bearerAuth: {type: http, scheme: bearer}
    headerKey: {type: apiKey, in: header, name: X-Api-Key}
    queryKey: {type: apiKey, in: query, name: api_key}
  requestBodies:
    Order:
      required: true
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Order'}
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Order'}
  schemas:
    Order:
      type: object
      required: [item, quantity]
      properties:
        id: {type: string}
        item: {type: string}
        quantity: {type: integer, format: int64}
    Blob:
      type: object
      required: [length, digest]
      properties:
        length: {type: integer, format: int64}
        digest: {type: string}
    Project:
      type: object
      required: [id, node, name, path, hidden, owner, page_link, summary, copy, link, archives_link, assignees_link,
        attachments_link, authors_link, badges_link, boards_link, branches_link, builds_link, changes_link,
        checks_link, comments_link, commits_link, copies_link, deployments_link, diffs_link, events_link,
        files_link, hooks_link, issues_link, keys_link, labels_link, languages_link, members_link,
        merges_link, milestones_link, notes_link, notices_link, packages_link, pages_link, releases_link,
        reviews_link, secrets_link, statuses_link, tags_link, trees_link, watchers_link, git_link, ssh_link,
        clone_link, mirror_link, website, language, main_branch, licence, created_at, updated_at, pushed_at,
        size, copy_count, favourite_count, watcher_count, open_issue_count, open_review_count, member_count,
        release_count, has_issues, has_boards, has_wiki, has_pages, has_packages, archived, disabled]
      properties:
        id: {type: integer, format: int64}
        node: {type: string}
        name: {type: string}
        path: {type: string}
        hidden: {type: boolean}
        owner: {$ref: '#/components/schemas/Account'}
        page_link: {type: string, format: uri}
        summary: {type: string, nullable: true}
        copy: {type: boolean}
        link: {type: string, format: uri}
        archives_link: {type: string, format: uri}
        assignees_link: {type: string}
        attachments_link: {type: string}
        authors_link: {type: string, format: uri}
        badges_link: {type: string}
        boards_link: {type: string}
        branches_link: {type: string, format: uri}
        builds_link: {type: string}
        changes_link: {type: string}
        checks_link: {type: string, format: uri}
        comments_link: {type: string}
        commits_link: {type: string}
        copies_link: {type: string, format: uri}
        deployments_link: {type: string}
        diffs_link: {type: string}
        events_link: {type: string, format: uri}
        files_link: {type: string}
        hooks_link: {type: string}
        issues_link: {type: string, format: uri}
        keys_link: {type: string}
        labels_link: {type: string}
        languages_link: {type: string, format: uri}
        members_link: {type: string}
        merges_link: {type: string}
        milestones_link: {type: string, format: uri}
        notes_link: {type: string}
        notices_link: {type: string}
        packages_link: {type: string, format: uri}
        pages_link: {type: string}
        releases_link: {type: string}
        reviews_link: {type: string, format: uri}
        secrets_link: {type: string}
        statuses_link: {type: string}
        tags_link: {type: string, format: uri}
        trees_link: {type: string}
        watchers_link: {type: string}
        git_link: {type: string}
        ssh_link: {type: string}
        clone_link: {type: string}
        mirror_link: {type: string, format: uri, nullable: true}
        website: {type: string, format: uri, nullable: true}
        language: {type: string, nullable: true}
        main_branch: {type: string}
        visibility: {type: string, enum: [public, internal, private]}
        topics: {type: array, items: {type: string}}
        licence: {nullable: true, allOf: [{$ref: '#/components/schemas/Licence'}]}
        rights: {$ref: '#/components/schemas/Rights'}
        created_at: {type: string, format: date-time, nullable: true}
        updated_at: {type: string, format: date-time, nullable: true}
        pushed_at: {type: string, format: date-time, nullable: true}
        size: {type: integer, format: int64}
        copy_count: {type: integer, format: int64}
        favourite_count: {type: integer, format: int64}
        watcher_count: {type: integer, format: int64}
        open_issue_count: {type: integer, format: int64}
        open_review_count: {type: integer, format: int64}
        member_count: {type: integer, format: int64}
        release_count: {type: integer, format: int64}
        has_issues: {type: boolean}
        has_boards: {type: boolean}
        has_wiki: {type: boolean}
        has_pages: {type: boolean}
        has_packages: {type: boolean}
        archived: {type: boolean}
        disabled: {type: boolean}
        has_forum: {type: boolean}
        is_template: {type: boolean}
        allows_copies: {type: boolean}
        allows_squash: {type: boolean}
        allows_rebase: {type: boolean}
        allows_merge_commit: {type: boolean}
        merges_by_itself: {type: boolean}
        deletes_merged_branch: {type: boolean}
        needs_sign_off: {type: boolean}
        squash_title: {type: string, enum: [review, commit]}
        merge_message: {type: string, enum: [body, title, blank]}
        clone_token: {type: string, nullable: true}
        parent_path: {type: string}
        favoured_at: {type: string}
        network_count: {type: integer, format: int64}
    Account:
      type: object
      required: [handle, id, node, avatar_link, avatar_hash, link, page_link, followers_link, follows_link, snippets_link,
        favourites_link, watches_link, groups_link, projects_link, activity_link, inbox_link, kind, staff]
      properties:
        handle: {type: string}
        id: {type: integer, format: int64}
        node: {type: string}
        name: {type: string, nullable: true}
        email: {type: string, nullable: true}
        avatar_link: {type: string, format: uri}
        avatar_hash: {type: string, nullable: true}
        link: {type: string, format: uri}
        page_link: {type: string, format: uri}
        followers_link: {type: string}
        follows_link: {type: string, format: uri}
        snippets_link: {type: string, format: uri}
        favourites_link: {type: string}
        watches_link: {type: string, format: uri}
        groups_link: {type: string, format: uri}
        projects_link: {type: string}
        activity_link: {type: string, format: uri}
        inbox_link: {type: string, format: uri}
        kind: {type: string}
        staff: {type: boolean}
        joined_at: {type: string}
    Licence:
      type: object
      required: [key, name, link, spdx, node]
      properties:
        key: {type: string}
        name: {type: string}
        link: {type: string, format: uri, nullable: true}
        spdx: {type: string, nullable: true}
        node: {type: string}
    Rights:
      type: object
      required: [read, write, administer]
      properties:
        read: {type: boolean}
        write: {type: boolean}
        administer: {type: boolean}
        triage: {type: boolean}
        maintain: {type: boolean}
