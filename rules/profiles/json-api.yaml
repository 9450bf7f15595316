name: json-api
description: JSON:API 1.1. What it requires is an error, and what it recommends is a warning.
extends: openapi

exempt-paths: ["/.well-known/**", "/actuator/**", "/health/**", "/healthz/**", "/livez/**", "/readyz/**", "/metrics"]

media-types:
  success: application/vnd.api+json
  error: application/vnd.api+json
  request: application/vnd.api+json
bodiless: {202: Content-Location, errors: true}

casing: {fields: camelCase}
timestamps: offset

shapes:
  success:
    name: Document
    title: a JSON:API document
    payload: data
    any-of: [data, meta]
    members:
      data: {type: resource, or-list: true, nullable: true, optional: true}
      meta: {type: object, optional: true}
      links: {type: object, optional: true}
      included: {type: array, items: resource, optional: true}
      jsonapi: {type: object, optional: true}
    forbidden: [errors]
  resource:
    name: ResourceObject
    title: a resource object
    members:
      type: {type: string, always-sent: true}
      id: {type: string, always-sent: true}
      attributes: {type: object, optional: true}
      relationships: {type: object, optional: true}
  error:
    name: ErrorDocument
    title: an error document
    payload: errors
    members:
      errors: {type: array, items: error-object, always-sent: true}
    forbidden: [data, included]
  error-object:
    name: ErrorObject
    title: an error object
    any-of: [id, links, status, code, title, detail, source, meta]
    members:
      id: {type: any, optional: true}
      links: {type: object, optional: true}
      status: {type: string, optional: true}
      code: {type: string, optional: true}
      title: {type: string, optional: true}
      detail: {type: string, optional: true}
      source: {type: object, optional: true}
      meta: {type: object, optional: true}
  page:
    name: CollectionDocument
    title: a collection
    payload: data
    members:
      data: {type: array, always-sent: true}
      links: {type: any, optional: true}

# List your codes under `error-codes` to have them checked.
error-code-at: errors.code
error-codes: {}

# The format reserves `page[...]` and leaves the strategy open. These are the usual ones.
pagination:
  optional: true
  beside-payload: true
  page-parameter: page[number]
  size-parameter: page[size]
  alternatives:
    offset: {page-parameter: "page[offset]", size-parameter: "page[limit]", beside-payload: true}
    cursor: {page-parameter: "page[cursor]", beside-payload: true}
    after: {page-parameter: "page[after]", beside-payload: true}
  signals: [page, pageSize, perPage, offset, cursor]
  page-spellings: [page, offset, cursor]
  size-spellings: [perPage, size, limit]

rules:
  envelope/success: on
  envelope/error: on
  envelope/error-on-success: on
  envelope/media-type: on
  envelope/bodiless: warning
  traffic/bodiless: warning
  errors/unknown-code: on
  errors/code-status: on
  pagination/page-result: on
  pagination/parameters: warning
  naming/field-case: warning
  schema/timestamp: on
  source/return-type: on
  source/exception-handler: on
  source/envelope-shape: on
  source/default-errors: on
  source/media-type: on
  source/error-code: on
  source/code-status: on
  source/page-result: on
  source/parameters: on
  source/field-case: warning
  source/timestamp: on
