# A contract far from Memind's: snake_case, no success envelope, RFC 9457 problem details, and cursors.
name: problem-details
extends: memind-v1
replace: [shapes, error-codes, pagination]

prefixes: ["/v{n}/"]
casing: {fields: snake_case, parameters: snake_case, enums: lower_snake_case}
naming: {bare-identifier: false}

shapes:
  error:
    name: Problem
    title: a problem document
    members:
      type: string
      title: string
      status: integer
      detail: {type: string, optional: true}
      instance: {type: string, optional: true}
  page:
    name: Page
    title: a page
    payload: results
    members:
      results: array
      next_cursor: {type: string, nullable: true}
  accepted:
    name: Job
    title: a queued job
    members:
      job_id: string
      status_url: string

error-code-at: type
error-codes:
  /problems/invalid-request: 400
  /problems/unauthenticated: 401
  /problems/not-found: 404
  /problems/conflict: 409
  /problems/internal: 500
required-statuses: [400, 401]

pagination:
  page-parameter: cursor
  size-parameter: limit
  max-size: 200
  signals: [page, offset, page_token]
  page-spellings: [page, offset, page_token, after]
  size-spellings: [page_size, per_page]

rules:
  envelope/no-204: off
  operation/success-example: warning
