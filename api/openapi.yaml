openapi: 3.1.0
info:
  title: ergo
  version: 0.1.0
  summary: Answers multiple-choice logic questions and complex questions over a graph.
  description: |
    **Growth.** Later versions may add members to any object in a reply, values to any `enum`, and
    optional fields to any request. Clients must accept members and values that they do not know.
    Nothing is renamed or removed.

    **Bodies** are read as JSON whatever their content type, and hold at most 4 MiB, or 32 MiB with
    `files`. A byte-order mark is skipped. An optional field that is `null` counts as left out. No
    string may hold U+0000, and an integer must fit in 64 bits. Rules that a schema cannot state, such
    as counts of tokens and the names of loaded graphs, are enforced with a 422.

    **Arrays.** A body may be an array of up to 64 requests. It is admitted whole or not at all. The
    reply is an array in the same order, in which a request that failed is a `Failure`.

    **Counting.** Offsets count Unicode code points in the field as sent, end excluded. Indices start
    at 0, and `order` at 1.

    **Errors** are RFC 9457 problem details. An unknown route is a 404 and a wrong method a 405, in
    the same form.
  license: {name: MIT, identifier: MIT}
servers:
  - url: .
    description: Where this file was fetched from, under any path prefix.
security:
  - {}
  - key: []

paths:
  /v1/multiple-choice:
    post:
      operationId: multipleChoice
      summary: Answer a multiple-choice question
      parameters:
        - {$ref: '#/components/parameters/RequestId'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/ChoiceRequest'}
                - type: array
                  maxItems: 64
                  items: {$ref: '#/components/schemas/ChoiceRequest'}
            example:
              context: The gate opens only if the alarm is off. The alarm is not off.
              question: Which of the following must be true?
              options: [The gate opens., The gate does not open.]
      responses:
        '200':
          description: The reply, or an array with a reply or a failure for each request.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/ChoiceReply'}
                  - type: array
                    items:
                      oneOf:
                        - {$ref: '#/components/schemas/ChoiceReply'}
                        - {$ref: '#/components/schemas/Failure'}
        '400': {$ref: '#/components/responses/InvalidJson'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/Busy'}
        '499': {$ref: '#/components/responses/ClientClosed'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/DeadlineExceeded'}

  /v1/complex-question:
    post:
      operationId: complexQuestion
      summary: Answer a question, or run a plan, over a graph
      parameters:
        - {$ref: '#/components/parameters/RequestId'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/AskRequest'}
                - type: array
                  maxItems: 64
                  items: {$ref: '#/components/schemas/AskRequest'}
            example:
              question: What is the first film that the 38th Governor of California and Linda Hamilton co-starred in?
      responses:
        '200':
          description: The reply, or an array with a reply or a failure for each request.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/AskReply'}
                  - type: array
                    items:
                      oneOf:
                        - {$ref: '#/components/schemas/AskReply'}
                        - {$ref: '#/components/schemas/Failure'}
        '400': {$ref: '#/components/responses/InvalidJson'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/Busy'}
        '499': {$ref: '#/components/responses/ClientClosed'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/DeadlineExceeded'}

  /v1/analyze:
    post:
      operationId: analyze
      summary: Split a text into units and link them, with no model
      parameters:
        - {$ref: '#/components/parameters/RequestId'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/AnalyzeRequest'}
                - type: array
                  maxItems: 64
                  items: {$ref: '#/components/schemas/AnalyzeRequest'}
            example:
              text: The gate opens only if the alarm is off.
      responses:
        '200':
          description: The reply, or an array with a reply or a failure for each request.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/AnalyzeReply'}
                  - type: array
                    items:
                      oneOf:
                        - {$ref: '#/components/schemas/AnalyzeReply'}
                        - {$ref: '#/components/schemas/Failure'}
        '400': {$ref: '#/components/responses/InvalidJson'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/Busy'}
        '499': {$ref: '#/components/responses/ClientClosed'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/DeadlineExceeded'}

  /v1/split:
    post:
      operationId: split
      summary: Split a printed question into passage, question and options
      parameters:
        - {$ref: '#/components/parameters/RequestId'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/SplitRequest'}
                - type: array
                  maxItems: 64
                  items: {$ref: '#/components/schemas/SplitRequest'}
            example:
              text: All owls hunt. Pip is an owl. Does Pip hunt? (A) Yes (B) No
      responses:
        '200':
          description: The reply, or an array with a reply or a failure for each request.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/SplitReply'}
                  - type: array
                    items:
                      oneOf:
                        - {$ref: '#/components/schemas/SplitReply'}
                        - {$ref: '#/components/schemas/Failure'}
        '400': {$ref: '#/components/responses/InvalidJson'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/Busy'}
        '499': {$ref: '#/components/responses/ClientClosed'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/DeadlineExceeded'}

  /v1/files:
    post:
      operationId: loadFiles
      summary: Load files as a graph, and see how they were read
      parameters:
        - {$ref: '#/components/parameters/RequestId'}
        - {$ref: '#/components/parameters/Traceparent'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {$ref: '#/components/schemas/FilesRequest'}
                - type: array
                  maxItems: 64
                  items: {$ref: '#/components/schemas/FilesRequest'}
            example:
              files: [{name: pets.csv, text: "name,kind,age\nPip,owl,3\nRex,dog,7\n"}]
      responses:
        '200':
          description: The reply, or an array with a reply or a failure for each request.
          headers:
            X-Request-Id: {$ref: '#/components/headers/RequestId'}
            Server-Timing: {$ref: '#/components/headers/ServerTiming'}
          content:
            application/json:
              schema:
                oneOf:
                  - {$ref: '#/components/schemas/Graph'}
                  - type: array
                    items:
                      oneOf:
                        - {$ref: '#/components/schemas/Graph'}
                        - {$ref: '#/components/schemas/Failure'}
        '400': {$ref: '#/components/responses/InvalidJson'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '413': {$ref: '#/components/responses/BodyTooLarge'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '422': {$ref: '#/components/responses/Unprocessable'}
        '429': {$ref: '#/components/responses/Busy'}
        '499': {$ref: '#/components/responses/ClientClosed'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}
        '504': {$ref: '#/components/responses/DeadlineExceeded'}

  /v1/graphs:
    get:
      operationId: listGraphs
      summary: The graphs, with their sizes and sample questions
      responses:
        '200':
          description: The graphs, in the order in which they were named.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Graphs'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/graphs/{name}:
    get:
      operationId: getGraph
      summary: One graph's classes and relations, and how its files were read
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: What `ergo graph info --json` prints, with the graph's name.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Graph'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '404':
          description: No graph has this name. The code is `not_found`.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /v1/info:
    get:
      operationId: info
      summary: Version, models, device and limits
      responses:
        '200':
          description: What this server runs.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Info'}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /health/live:
    get:
      operationId: live
      summary: Whether the process answers
      security: []
      responses:
        '200':
          description: It does, even while loading or draining.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503':
          description: The device has failed, and the process is about to exit.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}

  /health/ready:
    get:
      operationId: ready
      summary: Whether it is ready for requests
      security: []
      responses:
        '200':
          description: It is.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /health:
    get:
      operationId: health
      summary: The same as /health/ready
      security: []
      responses:
        '200':
          description: It is ready.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Health'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}
        '503': {$ref: '#/components/responses/Unavailable'}

  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        '200':
          description: Names start with `ergo_`.
          content:
            text/plain:
              schema: {type: string}
        '401': {$ref: '#/components/responses/Unauthorized'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}

  /openapi.yaml:
    get:
      operationId: contract
      summary: The contract
      security: []
      responses:
        '200':
          description: This file.
          content:
            application/yaml:
              schema: {type: object, required: [openapi, paths]}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}

  /openapi.json:
    get:
      operationId: contractJson
      summary: The contract, as JSON
      security: []
      responses:
        '200':
          description: This file.
          content:
            application/json:
              schema: {type: object, required: [openapi, paths]}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}

  /:
    get:
      operationId: index
      summary: The web page, or an index of the routes
      security: []
      responses:
        '200':
          description: The page if `Accept` names `text/html`, and else the index.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Index'}
            text/html:
              schema: {type: string}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}

  /page/{name}:
    get:
      operationId: pageFile
      summary: A file of the web page
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}, example: main.js}
      responses:
        '200':
          description: The names are for the page alone, and may change.
          content:
            text/html:
              schema: {type: string}
            text/css:
              schema: {type: string}
            text/javascript:
              schema: {type: string}
            image/svg+xml:
              schema: {type: string}
        '404':
          description: No file has this name. The code is `not_found`.
          content:
            application/problem+json:
              schema: {$ref: '#/components/schemas/Problem'}
        '421': {$ref: '#/components/responses/UnknownHost'}
        '500': {$ref: '#/components/responses/Failed'}

components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: Needed only when the server was started with keys.

  parameters:
    RequestId:
      name: X-Request-Id
      in: header
      description: >-
        Echoed and logged if it is 1 to 128 visible ASCII characters, with no quote or backslash.
        Else the server makes one.
      schema: {type: string}
    Traceparent:
      name: traceparent
      in: header
      description: W3C Trace Context. It is logged if it is valid, and else ignored.
      schema: {type: string}

  headers:
    RequestId:
      description: The request's name in the access log. Every reply has it.
      required: true
      schema: {type: string, minLength: 1, maxLength: 128}
    ServerTiming:
      description: >-
        `total`, from the request's headers, on every reply. Where a model ran, also `queue` and
        `compute`: for an array, the longest of each.
      required: true
      schema: {type: string}

  responses:
    InvalidJson:
      description: The body is not JSON, or repeats a key.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unauthorized:
      description: The key is missing or wrong.
      headers:
        WWW-Authenticate:
          required: true
          schema: {type: string}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    BodyTooLarge:
      description: The body has more than 4 MiB, or with `files` 32 MiB.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    UnknownHost:
      description: The request names a host that the server was not told to answer for.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unprocessable:
      description: A field is wrong or past a limit; `pointer` names it.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Busy:
      description: A queue is full, or memory or connections are short. Send the whole body again.
      headers:
        Retry-After:
          required: true
          description: Seconds to wait.
          schema: {type: integer, minimum: 1}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    ClientClosed:
      description: The client closed its side of the connection, so the work was dropped.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Failed:
      description: The server ran out of memory, or the forward pass failed.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Unavailable:
      description: The server is loading or shutting down, or a live graph's database cannot answer.
      headers:
        Retry-After:
          required: true
          description: Seconds to wait.
          schema: {type: integer, minimum: 1}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    DeadlineExceeded:
      description: There was no answer within the server's request timeout, and no recent progress.
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}

  schemas:
    Id:
      description: Echoed in the reply. A string has at most 256 bytes.
      type: [string, number, 'null']
      maxLength: 256
    Ignored:
      description: Ignored, so that a row of a data set can be sent as it is.
    Count: {type: integer, minimum: 0}
    Probability: {type: number, minimum: 0, maximum: 1}
    Weights:
      description: Attention weights.
      type: array
      items: {$ref: '#/components/schemas/Probability'}
    Timing:
      type: object
      required: [queue, compute, total]
      properties:
        queue: {type: number, minimum: 0, description: "All waiting: for a thread, a worker, and earlier requests of its array."}
        compute: {type: number, minimum: 0, description: 'Its batch''s forward pass, and any search.'}
        total: {type: number, minimum: 0, description: From the end of the body to this reply.}

    Problem:
      type: object
      required: [type, status, title, code, detail, pointer]
      properties:
        type:
          description: The code as a URI, which is a name and not a link.
          type: string
          pattern: '^urn:ergo:problem:[a-z_]+$'
        id: {$ref: '#/components/schemas/Id'}
        status: {type: integer, minimum: 400, maximum: 599}
        title: {type: string, minLength: 1}
        code:
          description: Stable, for programs.
          type: string
          enum: [invalid_json, unauthorized, not_found, method_not_allowed, body_too_large,
                 wrong_type, missing_field, unknown_field, invalid_value, too_long, unknown_model,
                 unknown_graph, no_embeddings, reply_too_large, queue_full, client_closed,
                 out_of_memory, device_fault, internal, loading, draining, deadline_exceeded,
                 device_lost, unknown_host, database_unavailable]
        detail: {type: string, minLength: 1, description: The value seen and the value wanted.}
        pointer:
          description: A JSON Pointer into the body; empty when no one field is at fault.
          type: string
          pattern: '^(/.*)?$'
    Failure:
      type: object
      required: [error]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        error: {$ref: '#/components/schemas/Problem'}

    ChoiceRequest:
      description: The context, the question and any one option have at most 512 tokens together.
      type: object
      additionalProperties: false
      required: [question, options]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        context: {type: [string, 'null'], description: The passage.}
        question: {type: string, minLength: 1}
        options:
          type: array
          minItems: 2
          maxItems: 16
          items: {type: string, minLength: 1}
        explain:
          description: Which options get an explanation.
          type: [string, 'null']
          enum: [none, answer, all, null]
          default: answer
        target:
          description: The option that `explain` `answer` explains, in place of the answer.
          type: [integer, 'null']
          minimum: 0
          maximum: 15
        model: {type: [string, 'null'], description: The first one loaded is the default.}
        influence:
          description: >-
            Give each logical unit of the passage an `influence`. It costs one more forward pass for
            each unit; at most 64 units, and not with `explain` none.
          type: [boolean, 'null']
          default: false
        prove:
          description: Answer by logic where that is safe. False gives Logiformer's answer alone.
          type: [boolean, 'null']
          default: true
        truncate:
          description: Cut the end of a context that is too long, where it would be refused.
          type: [boolean, 'null']
          default: false
        label: {$ref: '#/components/schemas/Ignored'}
        kind: {$ref: '#/components/schemas/Ignored'}
        hints: {$ref: '#/components/schemas/Ignored'}
    ChoiceReply:
      type: object
      required: [answer, method, options, model, usage, timing_ms]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        answer:
          type: object
          required: [index, text, probability]
          properties:
            index: {$ref: '#/components/schemas/Count'}
            text: {type: string}
            probability: {$ref: '#/components/schemas/Probability'}
        method: {type: string, enum: [proof, model]}
        options:
          type: array
          minItems: 2
          items: {$ref: '#/components/schemas/Option'}
        proof: {$ref: '#/components/schemas/Proof'}
        logic: {$ref: '#/components/schemas/Logic'}
        model: {type: string}
        usage:
          type: object
          required: [tokens, truncated]
          properties:
            tokens:
              description: Of the context and the question once, and of every option.
              type: integer
              minimum: 1
            truncated: {type: boolean}
        timing_ms: {$ref: '#/components/schemas/Timing'}
    Option:
      type: object
      required: [index, probability, logit]
      properties:
        index: {$ref: '#/components/schemas/Count'}
        probability:
          description: Options that logic rules out share 0.02. The rest keep the network's proportions.
          $ref: '#/components/schemas/Probability'
        logit: {type: number, description: "The network's own, with or without a proof."}
        verdict:
          description: What the passage says of the option. Absent when `prove` is false.
          type: string
          enum: [follows, contradicted, open, unread]
        explanation: {$ref: '#/components/schemas/Explanation'}
    Proof:
      description: Why the answer is right. Present when `method` is `proof`.
      type: object
      required: [premises, steps]
      properties:
        premises:
          description: The sentences used.
          type: array
          items: {$ref: '#/components/schemas/Sentence'}
        steps: {type: array, minItems: 1, items: {$ref: '#/components/schemas/ProofStep'}}
        counterexample:
          description: For an open claim, facts that fit the passage and make the claim false.
          type: array
          items: {type: string}
        example:
          description: For an open claim, facts that fit the passage and make the claim true.
          type: array
          items: {type: string}
    ProofStep:
      type: object
      required: [number, text, premises, from]
      properties:
        number: {type: integer, minimum: 1}
        text: {type: string}
        premises:
          description: Indices into the proof's `premises`.
          type: array
          items: {$ref: '#/components/schemas/Count'}
        from:
          description: The numbers of earlier steps.
          type: array
          items: {type: integer, minimum: 1}
    Logic:
      description: How the prover read the question. Absent when `prove` is false.
      type: object
      required: [sentences, unread, options, inconsistent]
      properties:
        sentences:
          description: Those that were read, each with its `formula`.
          type: array
          items: {$ref: '#/components/schemas/Sentence'}
        unread: {type: array, items: {$ref: '#/components/schemas/Sentence'}}
        options:
          description: The formula that each option claims, or null.
          type: array
          items: {type: [string, 'null']}
        inconsistent:
          description: The premises were found to contradict each other, so they prove nothing.
          type: boolean
    Sentence:
      description: A sentence, or its part between semicolons. Offsets count code points.
      type: object
      required: [text, source, start, end]
      properties:
        text: {type: string}
        source: {type: string, enum: [context, question]}
        start: {$ref: '#/components/schemas/Count'}
        end: {$ref: '#/components/schemas/Count'}
        formula: {type: string, description: 'For people to read; its notation may change.'}
    Explanation:
      description: The graphs over the context followed by one option.
      type: object
      required: [logical, syntax, gate, question_attention]
      properties:
        logical:
          type: object
          required: [units, edges, expression, attention]
          properties:
            units: {type: array, items: {$ref: '#/components/schemas/LogicalUnit'}}
            edges: {type: array, items: {$ref: '#/components/schemas/LogicalEdge'}}
            expression: {$ref: '#/components/schemas/Expression'}
            attention: {$ref: '#/components/schemas/AttentionMap'}
        syntax:
          type: object
          required: [units, edges, attention]
          properties:
            units: {type: array, items: {$ref: '#/components/schemas/SyntaxUnit'}}
            edges: {type: array, items: {$ref: '#/components/schemas/SyntaxEdge'}}
            attention: {$ref: '#/components/schemas/AttentionMap'}
        gate:
          description: The mean of the gate between the two graphs.
          $ref: '#/components/schemas/Probability'
        question_attention:
          description: The question's weight on each logical unit. They sum to 1.
          $ref: '#/components/schemas/Weights'
    AttentionMap:
      description: The last graph layer, averaged over heads. A row for each unit; rows sum to 1.
      type: array
      items: {$ref: '#/components/schemas/Weights'}
    Expression:
      description: >-
        The passage as a formula. A name stands for a unit less its negation, unless the unit is
        `as_written`. A sentence whose units could be joined in more than one way is left out.
      type: string
      examples: [(U1 → U2) ∧ ¬U3]
    Source:
      description: The field that a unit's offsets count in. The `text` to analyse is `context`.
      type: string
      enum: [context, option]
    LogicalUnit:
      type: object
      required: [name, text, source, start, end, role, negated]
      properties:
        name: {type: string, pattern: '^U[1-9][0-9]*$'}
        text: {type: string, minLength: 1}
        source: {$ref: '#/components/schemas/Source'}
        start: {$ref: '#/components/schemas/Count'}
        end: {$ref: '#/components/schemas/Count'}
        role: {type: string, enum: [condition, result]}
        negated: {type: boolean}
        as_written:
          description: Present if the negation denies only a part, so the name stands for it all.
          type: boolean
        influence:
          description: >-
            The network's probability for the explained option, less its probability when this unit's text (start to
            end) is deleted from `context` and the question is asked again. Negative when the unit
            counts against the option.
          type: number
          minimum: -1
          maximum: 1
    LogicalEdge:
      description: From the connective's clause to the main clause, as indices of units.
      type: object
      required: [from, to, connective, kind, implies]
      properties:
        from: {$ref: '#/components/schemas/Count'}
        to: {$ref: '#/components/schemas/Count'}
        connective: {type: string}
        kind: {type: string, enum: [sufficient, necessary, unless, cause, equivalent]}
        implies:
          description: The edge as logic, over the units' names as in `expression`.
          type: object
          required: [if, then, if_negated, then_negated]
          properties:
            if: {$ref: '#/components/schemas/Count'}
            then: {$ref: '#/components/schemas/Count'}
            if_negated: {type: boolean}
            then_negated: {type: boolean}
    SyntaxUnit:
      type: object
      required: [name, text, source, start, end]
      properties:
        name: {type: string, pattern: '^S[1-9][0-9]*$'}
        text: {type: string, minLength: 1}
        source: {$ref: '#/components/schemas/Source'}
        start: {$ref: '#/components/schemas/Count'}
        end: {$ref: '#/components/schemas/Count'}
    SyntaxEdge:
      description: Two units that share words. It has no direction.
      type: object
      required: [from, to, overlap]
      properties:
        from: {$ref: '#/components/schemas/Count'}
        to: {$ref: '#/components/schemas/Count'}
        overlap: {$ref: '#/components/schemas/Probability'}

    AnalyzeRequest:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        text: {type: string, minLength: 1, maxLength: 16384, description: 'At most 16,384 bytes.'}
        label: {$ref: '#/components/schemas/Ignored'}
        kind: {$ref: '#/components/schemas/Ignored'}
        hints: {$ref: '#/components/schemas/Ignored'}
    AnalyzeReply:
      type: object
      required: [logical, syntax]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        logical:
          type: object
          required: [units, edges, expression]
          properties:
            units: {type: array, minItems: 1, items: {$ref: '#/components/schemas/LogicalUnit'}}
            edges: {type: array, items: {$ref: '#/components/schemas/LogicalEdge'}}
            expression: {$ref: '#/components/schemas/Expression'}
        syntax:
          type: object
          required: [units, edges]
          properties:
            units: {type: array, minItems: 1, items: {$ref: '#/components/schemas/SyntaxUnit'}}
            edges: {type: array, items: {$ref: '#/components/schemas/SyntaxEdge'}}

    SplitRequest:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        text:
          description: One question, with its options marked as (A), A), a. or 1., in at most 64 KiB.
          type: string
          minLength: 1
    SplitReply:
      description: It can be sent as a `ChoiceRequest`.
      type: object
      required: [context, question, options]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        context: {type: string, description: All that comes before the question.}
        question: {type: string, minLength: 1, description: The last sentence before the options.}
        options: {type: array, minItems: 2, items: {type: string}}

    FilesRequest:
      type: object
      additionalProperties: false
      required: [files]
      properties:
        files: {$ref: '#/components/schemas/Files'}
        id: {$ref: '#/components/schemas/Id'}
    Files:
      description: >-
        Files in any format that ergo reads, taken as one folder. The reply names their graph, and that
        name serves as `graph` while they are cached. After that it gets `unknown_graph`.
      type: array
      minItems: 1
      maxItems: 256
      items:
        description: It has either `text` or `base64`.
        type: object
        additionalProperties: false
        required: [name]
        properties:
          name:
            description: Such as `sales.csv` or `2024/sales.csv`, in at most 255 bytes. It is no path on the server.
            type: string
            minLength: 1
          text: {type: [string, 'null']}
          base64: {type: [string, 'null']}

    AskRequest:
      description: It has either `question` or `plan`.
      type: object
      additionalProperties: false
      if:
        required: [plan]
        properties: {plan: {not: {type: 'null'}}}
      then:
        properties: {question: {type: 'null'}}
      else:
        required: [question]
        properties: {question: {type: string}}
      properties:
        question: {type: [string, 'null'], minLength: 1, description: At most 128 tokens.}
        id: {$ref: '#/components/schemas/Id'}
        plan:
          description: Run this plan, with no model. One that does not fit the graph is a 422.
          oneOf:
            - {$ref: '#/components/schemas/Plan'}
            - {type: 'null'}
        after:
          description: An earlier reply's `plan`. Over tables, the question may then be a follow-up to it.
          oneOf:
            - {$ref: '#/components/schemas/Plan'}
            - {type: 'null'}
        today:
          description: The date from which "last month" is counted. By default the server's, in UTC.
          type: [string, 'null']
          format: date
        min_confidence:
          description: >-
            Below it the status is `unsure`. The default is the policy's own; 0 always takes the best
            reading.
          type: [number, 'null']
          minimum: 0
          maximum: 1
        graph:
          description: A loaded graph, or cached files. It may be left out when one graph is loaded.
          type: [string, 'null']
        files:
          description: In place of `graph`.
          oneOf:
            - {$ref: '#/components/schemas/Files'}
            - {type: 'null'}
        triples:
          description: A graph for this request alone, as rows of subject, relation and object.
          type: [array, 'null']
          minItems: 1
          maxItems: 50000
          items:
            type: array
            minItems: 3
            maxItems: 3
            items: {type: [string, number, boolean]}
        pins:
          description: Each says that a name in the question means the node with this id.
          type: [array, 'null']
          maxItems: 16
          items:
            type: object
            additionalProperties: false
            required: [text, id]
            properties:
              text: {type: string}
              id: {type: string}
        max_answers: {type: [integer, 'null'], minimum: 1, maximum: 10000, default: 100}
        offset: {type: [integer, 'null'], minimum: 0, maximum: 2147483647, default: 0}
        infer:
          description: Add the answers that likely edges give. It needs a graph with `can_infer`.
          type: [boolean, 'null']
          default: false
        explain:
          description: '`none` leaves out `steps`, `sparql`, `attention` and, unless the status is `unsure`, `alternatives`.'
          type: [string, 'null']
          enum: [none, answer, all, null]
          default: answer
        label: {$ref: '#/components/schemas/Ignored'}
        kind: {$ref: '#/components/schemas/Ignored'}
        hints: {$ref: '#/components/schemas/Ignored'}
    AskReply:
      type: object
      required: [status, confidence, total_answers, answers, table, warnings, entities, graph, usage,
                 timing_ms]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        status:
          description: >-
            Only `answered` has answers; the others have `detail`. With `unsure` there is a reading, but
            not a safe one, and `alternatives` holds the readings, best first.
          type: string
          enum: [answered, empty, unsure, ambiguous, unanswerable, too_costly]
        detail: {type: string, minLength: 1}
        confidence:
          description: The chance that the whole table is right. It is 1 for a plan that was sent.
          $ref: '#/components/schemas/Probability'
        total_answers: {$ref: '#/components/schemas/Count'}
        answers: {type: array, items: {$ref: '#/components/schemas/Answer'}}
        table: {$ref: '#/components/schemas/AnswerTable'}
        reading: {$ref: '#/components/schemas/ReadingText'}
        plan: {$ref: '#/components/schemas/Plan'}
        sql: {$ref: '#/components/schemas/Sql'}
        warnings:
          description: What bears on this answer, such as cells that were not numbers.
          type: array
          items: {type: string, minLength: 1}
        entities: {type: array, items: {$ref: '#/components/schemas/Entity'}}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
        sparql: {$ref: '#/components/schemas/Sparql'}
        attention:
          type: object
          required: [tokens, steps]
          properties:
            tokens: {type: array, items: {type: string}}
            steps:
              description: A row for each step, over `tokens`.
              type: array
              items: {$ref: '#/components/schemas/Weights'}
        alternatives: {type: array, items: {$ref: '#/components/schemas/Reading'}}
        graph:
          type: object
          required: [name, version]
          properties:
            name: {type: string, description: '`inline` for a request''s own triples; for `files`, a secret name.'}
            version: {$ref: '#/components/schemas/GraphVersion'}
        usage:
          type: object
          required: [edges_touched]
          properties:
            edges_touched: {$ref: '#/components/schemas/Count'}
        timing_ms: {$ref: '#/components/schemas/Timing'}
      if:
        required: [status]
        properties: {status: {const: answered}}
      else:
        required: [detail]
        properties: {answers: {maxItems: 0}}
        if:
          properties: {status: {const: unsure}}
        then:
          required: [alternatives]
    AnswerTable:
      description: A row for each of `answers`, in the same order. An answer is its row's first cell.
      type: object
      required: [columns, rows]
      properties:
        columns:
          type: array
          items:
            type: object
            required: [name, type]
            properties:
              name: {type: string}
              type:
                description: What most of its cells are. A thing's cell is its label.
                type: string
                enum: [thing, number, date, string, boolean, time, duration]
        rows:
          type: array
          items: {type: array, items: {$ref: '#/components/schemas/Value'}}
    ReadingText: {type: string, minLength: 1, description: The whole plan as one English sentence.}
    Value:
      description: >-
        A literal's value. A date is ISO 8601, at its own precision; one that is read from the data is
        written as the graph holds it. A duration is its seconds, and a missing value is null.
      type: [string, number, boolean, 'null']
    Datatype: {type: string, enum: [number, date, string, boolean, time, duration, missing]}
    Term:
      description: A node or a relation, which has `id`, or a literal, which has `value`.
      type: object
      required: [label]
      dependentRequired: {value: [datatype], datatype: [value]}
      properties:
        id: {type: string, description: 'The full IRI, or the name in a file of triples.'}
        label: {type: string}
        value: {$ref: '#/components/schemas/Value'}
        datatype: {$ref: '#/components/schemas/Datatype'}
    Answer:
      description: A `Term`, with how it was found.
      type: object
      required: [label, score, inferred, values]
      dependentRequired: {value: [datatype], datatype: [value]}
      properties:
        id: {type: string}
        label: {type: string}
        value: {$ref: '#/components/schemas/Value'}
        datatype: {$ref: '#/components/schemas/Datatype'}
        score:
          description: 1 when the graph proves it; else the product of its inferred edges' scores.
          $ref: '#/components/schemas/Probability'
        inferred: {type: boolean}
        values:
          description: What it was ranked or grouped by, and any further columns, each under its label.
          type: object
          additionalProperties: {$ref: '#/components/schemas/Value'}
    Entity:
      description: Words of the question, with the `Term` that they were linked to.
      type: object
      required: [text, start, end, label, candidates]
      properties:
        text: {type: string, minLength: 1}
        start: {$ref: '#/components/schemas/Count'}
        end: {$ref: '#/components/schemas/Count'}
        id: {type: string}
        label: {type: string}
        value: {$ref: '#/components/schemas/Value'}
        datatype: {$ref: '#/components/schemas/Datatype'}
        candidates: {type: array, maxItems: 20, items: {$ref: '#/components/schemas/Term'}}
    Step:
      description: One sub-question. Steps are listed in the order in which they were answered.
      type: object
      required: [order, question, operation, relation, inverse, inputs, arguments, answers,
                 total_answers, evidence, sampled, chosen_by, probability, entropy, risk]
      properties:
        order: {type: integer, minimum: 1}
        question: {type: string, minLength: 1}
        operation: {type: string, enum: [follow, intersect, filter, best, count, all, union, subtract, sum,
                                         average, group, compare, verify, show, sort, aggregate, share, change,
                                         running_total]}
        relation:
          oneOf:
            - {$ref: '#/components/schemas/Term'}
            - {type: 'null'}
        inverse: {type: boolean, description: The relation was followed from object to subject.}
        inputs:
          description: The `order` of each earlier step that it builds on.
          type: array
          items: {type: integer, minimum: 1}
        arguments: {$ref: '#/components/schemas/Arguments'}
        answers: {type: array, maxItems: 20, items: {$ref: '#/components/schemas/Answer'}}
        total_answers: {$ref: '#/components/schemas/Count'}
        evidence: {type: array, maxItems: 20, items: {$ref: '#/components/schemas/Evidence'}}
        sampled: {type: boolean, description: The evidence covers only some of the rows that the step read or gave.}
        chosen_by:
          description: What put this step next. It is `plan` when the request had one.
          type: string
          enum: [network, prior, plan]
        probability: {$ref: '#/components/schemas/Probability'}
        entropy: {type: number, minimum: 0, description: 'Over the step''s answers, in nats.'}
        risk:
          description: The chance that the final answer is wrong, given the steps up to this one.
          $ref: '#/components/schemas/Probability'
    Arguments:
      type: object
      properties:
        entity: {$ref: '#/components/schemas/Term'}
        other_entity: {$ref: '#/components/schemas/Term'}
        class: {$ref: '#/components/schemas/Term'}
        comparator:
          type: string
          enum: ['=', '!=', '<', '<=', '>', '>=', between, present, absent, 'yes', 'no', contains, starts, ends]
        text: {type: [string, 'null'], description: 'What `contains`, `starts` or `ends` looks for.'}
        function:
          description: The first measure of a `group` or an `aggregate`.
          type: string
          enum: [count, count_distinct, sum, average, median, min, max, list]
        place: {type: integer, minimum: 1, description: 2 for "the second largest".}
        threshold: {$ref: '#/components/schemas/Bound'}
        upper: {$ref: '#/components/schemas/Bound'}
        direction: {type: string, enum: [min, max]}
        limit: {type: integer, minimum: 1}
        exclude_start: {type: boolean}
    Bound:
      description: A value, most often a number or an ISO 8601 date. `upper` goes with `between`.
      type: [number, string, boolean, 'null']
    Evidence:
      description: A triple, in the direction in which the graph holds it.
      type: object
      required: [subject, relation, object, inferred]
      properties:
        subject: {$ref: '#/components/schemas/Term'}
        relation: {$ref: '#/components/schemas/Term'}
        object: {$ref: '#/components/schemas/Term'}
        inferred: {type: boolean, description: The graph lacks it.}
        score:
          description: For an inferred triple, how likely the embeddings find it.
          $ref: '#/components/schemas/Probability'
    Reading:
      description: A way to read the question. Send its `plan` to get its table.
      type: object
      required: [confidence, reading, plan, total_answers, answers]
      properties:
        reading: {$ref: '#/components/schemas/ReadingText'}
        plan: {$ref: '#/components/schemas/Plan'}
        sql: {$ref: '#/components/schemas/Sql'}
        confidence: {$ref: '#/components/schemas/Probability'}
        total_answers: {$ref: '#/components/schemas/Count'}
        answers: {type: array, items: {$ref: '#/components/schemas/Answer'}}
        steps:
          description: Absent when `explain` is `none`.
          type: array
          items: {$ref: '#/components/schemas/Step'}
        sparql: {$ref: '#/components/schemas/Sparql'}

    Sql:
      description: >-
        For a plan over tables, one statement that gives every row of `table`. It is SQLite's, over
        `ergo graph export --sqlite`, or PostgreSQL's if the graph is a live database.
      type: string
    Sparql:
      description: >-
        A SPARQL 1.1 query that gives `table` over `ergo graph export`, with ?answer first. For a
        yes or no it is an ASK. Absent when no plan was run, or SPARQL cannot say what it does.
      type: string

    Plan:
      description: >-
        Steps, each of which takes rows and gives rows. They are numbered from 1, and the last gives the
        answer. A plan names classes, relations and things by id, so it can be stored. It has at most
        4,096 parts, and its expressions nest at most 24 deep.
      type: object
      additionalProperties: false
      required: [version, steps]
      properties:
        version: {type: integer, enum: [1]}
        steps: {type: array, minItems: 1, maxItems: 64, items: {$ref: '#/components/schemas/PlanStep'}}
    PlanStep:
      description: Its `input` is the step before it, unless it says otherwise.
      oneOf:
        - {$ref: '#/components/schemas/PlanScan'}
        - {$ref: '#/components/schemas/PlanFollow'}
        - {$ref: '#/components/schemas/PlanFilter'}
        - {$ref: '#/components/schemas/PlanSets'}
        - {$ref: '#/components/schemas/PlanExists'}
        - {$ref: '#/components/schemas/PlanAggregate'}
        - {$ref: '#/components/schemas/PlanProject'}
        - {$ref: '#/components/schemas/PlanSort'}
        - {$ref: '#/components/schemas/PlanLimit'}
        - {$ref: '#/components/schemas/PlanShare'}
        - {$ref: '#/components/schemas/PlanChange'}
        - {$ref: '#/components/schemas/PlanRunningTotal'}
    PlanScan:
      description: One column of the things of a class, or of the values listed.
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [scan]}
        class: {type: string}
        things: {$ref: '#/components/schemas/PlanValues'}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanFollow:
      description: Each different thing or value that a path leads to.
      type: object
      additionalProperties: false
      required: [op, to]
      properties:
        op: {type: string, enum: [follow]}
        input: {$ref: '#/components/schemas/PlanRows'}
        to: {$ref: '#/components/schemas/PlanExpression'}
        except: {$ref: '#/components/schemas/PlanRows'}
        keep: {type: boolean, description: The other columns stay.}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanFilter:
      description: The rows for which a test is true.
      type: object
      additionalProperties: false
      required: [op, where]
      properties:
        op: {type: string, enum: [filter]}
        input: {$ref: '#/components/schemas/PlanRows'}
        where: {$ref: '#/components/schemas/PlanExpression'}
    PlanSets:
      description: Rows are matched on their first `width` columns.
      type: object
      additionalProperties: false
      required: [op, other]
      properties:
        op: {type: string, enum: [union, intersect, subtract]}
        input: {$ref: '#/components/schemas/PlanRows'}
        other: {$ref: '#/components/schemas/PlanRows'}
        width: {$ref: '#/components/schemas/PlanCount'}
    PlanExists:
      description: Whether there is a row.
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [exists]}
        input: {$ref: '#/components/schemas/PlanRows'}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanAggregate:
      description: A row for each group, or one row if there are no keys.
      type: object
      additionalProperties: false
      required: [op]
      properties:
        op: {type: string, enum: [aggregate]}
        input: {$ref: '#/components/schemas/PlanRows'}
        keys: {$ref: '#/components/schemas/PlanColumns'}
        measures: {$ref: '#/components/schemas/PlanColumns'}
        for: {$ref: '#/components/schemas/PlanRows'}
        drop_missing: {type: boolean, description: No group has a missing key.}
    PlanProject:
      description: These columns.
      type: object
      additionalProperties: false
      required: [op, columns]
      properties:
        op: {type: string, enum: [project]}
        input: {$ref: '#/components/schemas/PlanRows'}
        columns: {$ref: '#/components/schemas/PlanColumns'}
        keep: {type: boolean, description: The input's columns come first.}
        distinct: {type: boolean}
    PlanSort:
      description: The same rows in this order.
      type: object
      additionalProperties: false
      required: [op, by]
      properties:
        op: {type: string, enum: [sort]}
        input: {$ref: '#/components/schemas/PlanRows'}
        by: {$ref: '#/components/schemas/PlanKeys'}
    PlanLimit:
      description: The first `count` rows, and any that tie with them, within each `per`.
      type: object
      additionalProperties: false
      required: [op, by]
      properties:
        op: {type: string, enum: [limit]}
        input: {$ref: '#/components/schemas/PlanRows'}
        by: {$ref: '#/components/schemas/PlanKeys'}
        count: {$ref: '#/components/schemas/PlanCount'}
        exact_place: {type: boolean, description: Only the rows in that place among the different keys.}
        per: {$ref: '#/components/schemas/PlanColumns'}
    PlanShare:
      description: A further column, with each value as a percentage of their total.
      type: object
      additionalProperties: false
      required: [op, value]
      properties:
        op: {type: string, enum: [share]}
        input: {$ref: '#/components/schemas/PlanRows'}
        value: {$ref: '#/components/schemas/PlanExpression'}
        per: {$ref: '#/components/schemas/PlanColumns'}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanChange:
      description: A further column, with the value less that of the period just before.
      type: object
      additionalProperties: false
      required: [op, value, by]
      properties:
        op: {type: string, enum: [change]}
        input: {$ref: '#/components/schemas/PlanRows'}
        value: {$ref: '#/components/schemas/PlanExpression'}
        by: {$ref: '#/components/schemas/PlanKeys'}
        per: {$ref: '#/components/schemas/PlanColumns'}
        percent: {type: boolean}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanRunningTotal:
      description: A further column, with the total up to the row and those that tie with it.
      type: object
      additionalProperties: false
      required: [op, value, by]
      properties:
        op: {type: string, enum: [running_total]}
        input: {$ref: '#/components/schemas/PlanRows'}
        value: {$ref: '#/components/schemas/PlanExpression'}
        by: {$ref: '#/components/schemas/PlanKeys'}
        per: {$ref: '#/components/schemas/PlanColumns'}
        name: {$ref: '#/components/schemas/PlanName'}
    PlanName: {type: string, maxLength: 4096, description: 'A column''s name, in at most 4,096 bytes.'}
    PlanCount: {type: integer, minimum: 1, maximum: 2147483647, default: 1}
    PlanColumns:
      type: array
      maxItems: 64
      items:
        type: object
        additionalProperties: false
        required: [value]
        properties:
          name: {$ref: '#/components/schemas/PlanName'}
          value: {$ref: '#/components/schemas/PlanExpression'}
    PlanKeys:
      description: What to sort by. A key with a `name` is shown as a column.
      type: array
      maxItems: 64
      items:
        type: object
        additionalProperties: false
        required: [value]
        properties:
          name: {$ref: '#/components/schemas/PlanName'}
          value: {$ref: '#/components/schemas/PlanExpression'}
          descending: {type: boolean}
    PlanRows:
      description: An earlier step's number, a list of values, or a class.
      oneOf:
        - {type: integer, minimum: 1, maximum: 64}
        - {$ref: '#/components/schemas/PlanValues'}
        - {$ref: '#/components/schemas/PlanClass'}
    PlanClass:
      type: object
      additionalProperties: false
      required: [class]
      properties:
        class: {type: string}
    PlanValues:
      type: array
      maxItems: 4096
      items:
        oneOf:
          - {type: [number, string, boolean]}
          - {$ref: '#/components/schemas/PlanTypedValue'}
    PlanTypedValue:
      oneOf:
        - {$ref: '#/components/schemas/PlanThing'}
        - {$ref: '#/components/schemas/PlanNumber'}
        - {$ref: '#/components/schemas/PlanDate'}
        - {$ref: '#/components/schemas/PlanTime'}
        - {$ref: '#/components/schemas/PlanDuration'}
    PlanThing:
      type: object
      additionalProperties: false
      required: [thing]
      properties:
        thing: {type: string, description: An id.}
    PlanNumber:
      type: object
      additionalProperties: false
      required: [number]
      properties:
        number: {type: string, description: For one with more digits than a double holds.}
    PlanDate:
      type: object
      additionalProperties: false
      required: [date]
      properties:
        date: {type: string, description: 'ISO 8601, or a period such as `2019`, `2019-Q1`, `2019-03` or `2019-W07`.'}
    PlanTime:
      type: object
      additionalProperties: false
      required: [time]
      properties:
        time: {type: string, description: 'A time of day, as `08:30`.'}
    PlanDuration:
      type: object
      additionalProperties: false
      required: [duration]
      properties:
        duration: {type: string, description: 'ISO 8601, as `PT1H30M`.'}
    PlanExpression:
      description: A value, a path, a call, or an earlier step's cell. `in` also takes a list or a class.
      oneOf:
        - {type: [number, string, boolean, 'null']}
        - {$ref: '#/components/schemas/PlanTypedValue'}
        - {$ref: '#/components/schemas/PlanCall'}
        - {$ref: '#/components/schemas/PlanResult'}
        - {$ref: '#/components/schemas/PlanPath'}
        - {$ref: '#/components/schemas/PlanColumn'}
        - {$ref: '#/components/schemas/PlanValues'}
        - {$ref: '#/components/schemas/PlanClass'}
    PlanColumn:
      type: object
      additionalProperties: false
      required: [column]
      properties:
        column: {$ref: '#/components/schemas/PlanName'}
    PlanPath:
      description: Where some relations lead from a column, by default the first.
      type: object
      additionalProperties: false
      required: [path]
      properties:
        column: {$ref: '#/components/schemas/PlanName'}
        path:
          type: array
          maxItems: 8
          items:
            oneOf:
              - {type: string, description: A relation's id.}
              - {$ref: '#/components/schemas/PlanHop'}
    PlanHop:
      type: object
      additionalProperties: false
      required: [relation]
      properties:
        relation: {type: string}
        inverse: {type: boolean, description: From object to subject.}
        repeat: {type: boolean, description: Once or more.}
    PlanResult:
      description: A column of an earlier step, which has at most one row unless it is for `in`.
      type: object
      additionalProperties: false
      required: [step]
      properties:
        step: {type: integer, minimum: 1, maximum: 64}
        column: {$ref: '#/components/schemas/PlanName'}
    PlanCall:
      description: Only an aggregate takes `where`, and `over` for rows other than its own.
      type: object
      additionalProperties: false
      required: [function]
      properties:
        function:
          type: string
          enum: ['+', '-', '*', '/', percent, absolute, round, '=', '!=', '<', '<=', '>', '>=', between, in,
                 present, missing, contains, starts, ends, and, or, not, if, otherwise, year,
                 quarter_of_year, day_of_month, hour, quarter, month, week, day, weekday, month_name,
                 seconds_between, minutes_between, hours_between, days_between, months_between,
                 years_between, seconds, count, count_distinct, sum, average, median, min, max, list]
        args: {type: array, maxItems: 16, items: {$ref: '#/components/schemas/PlanExpression'}}
        where: {$ref: '#/components/schemas/PlanExpression'}
        over: {$ref: '#/components/schemas/PlanRows'}

    GraphVersion: {type: string, pattern: '^[0-9a-f]+$', description: A hash of the content.}
    Graphs:
      type: object
      required: [graphs]
      properties:
        graphs: {type: array, items: {$ref: '#/components/schemas/Graph'}}
    Graph:
      description: In the list of graphs, `files`, `tables`, `notes` and `warnings` are left out.
      type: object
      required: [name, version, sizes, classes, relations, sample_questions]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        can_infer: {type: boolean, description: Embeddings of it are loaded.}
        version: {$ref: '#/components/schemas/GraphVersion'}
        sizes:
          type: object
          required: [nodes, triples, relations, classes]
          properties:
            nodes: {$ref: '#/components/schemas/Count'}
            triples: {$ref: '#/components/schemas/Count'}
            relations: {$ref: '#/components/schemas/Count'}
            classes: {$ref: '#/components/schemas/Count'}
        classes:
          description: The first 1,000; in the list of graphs, the first 50.
          type: array
          items:
            type: object
            required: [id, label, members]
            properties:
              id: {type: string}
              label: {type: string}
              members: {$ref: '#/components/schemas/Count'}
        relations:
          description: As many as for `classes`. Those that give labels and classes are left out.
          type: array
          items:
            type: object
            required: [id, label, triples, objects]
            properties:
              id: {type: string}
              label: {type: string}
              triples: {$ref: '#/components/schemas/Count'}
              objects:
                description: What most of its objects are.
                type: string
                enum: [node, number, date, string, boolean, time, duration]
              table: {type: string, description: The table that it came from.}
              column: {type: string, description: The column that it came from.}
              definition: {type: string, description: 'Its expression, if the manifest defines it. Its `triples` are then an estimate.'}
              unit: {type: string, description: 'Of its numbers, as `kg`, `$` or `%`.'}
              scale: {type: integer, description: 'The power of ten that its numbers stand for: 6 for "in millions".'}
              unread_amounts:
                description: Cells that look like amounts or dates but stayed text. It cannot be summed or ranked.
                type: integer
              remark: {type: string, description: What bears on an answer that reads it.}
        sample_questions: {type: array, items: {type: string}}
        live:
          description: Its data stays in a database. Every count here is then of the sample by which questions are read.
          type: boolean
        files:
          type: array
          items:
            type: object
            required: [name, format, encoding, delimiter, rows]
            properties:
              name: {type: string, description: Its path within the folder that was named.}
              format: {type: string, enum: [turtle, triples, table, xlsx, sqlite, json]}
              encoding: {type: string}
              delimiter: {type: [string, 'null']}
              rows: {$ref: '#/components/schemas/Count'}
        tables: {type: array, items: {$ref: '#/components/schemas/Table'}}
        notes: {description: The other guesses., type: array, items: {type: string}}
        warnings:
          description: Lines that were left out, and cells that could not be read as their column's.
          type: array
          items: {type: string}
    Table:
      type: object
      required: [name, file, rows, class, key, label, hop, columns]
      properties:
        name: {type: string}
        file: {type: string}
        rows: {$ref: '#/components/schemas/Count'}
        class:
          description: The id of its rows' class. Null when it has no rows, or is nothing but a hop.
          type: [string, 'null']
        key:
          description: A row's id is `name/` and this column's cell; with null, its number from 1.
          type: [string, 'null']
        label: {description: The columns that name a row., type: array, items: {type: string}}
        hop:
          description: For a table that only joins two others, the relation between their rows.
          type: [object, 'null']
          required: [relation, from, to]
          properties:
            relation: {type: string}
            from: {type: string, description: The column that points at the subject.}
            to: {type: string}
        columns:
          type: array
          items:
            type: object
            required: [name, datatype, hidden, relation, link]
            properties:
              name: {type: string}
              datatype: {type: string, enum: [number, date, string, boolean, time, duration]}
              hidden: {type: boolean}
              relation:
                description: From a row to its cell's value. Null when the graph has no such cell.
                type: [string, 'null']
              link:
                type: [object, 'null']
                required: [table, column, relation]
                properties:
                  table: {type: string}
                  column: {type: string}
                  relation:
                    description: From a row to the row that its cell points at.
                    type: [string, 'null']
                  columns:
                    description: For a link over several columns, all of them. Only one of them has the link.
                    type: array
                    items: {type: string}
                  targets: {description: The column that each of those matches., type: array, items: {type: string}}
    Info:
      type: object
      required: [version, models, device, precision, kernels, threads, workers, limits]
      properties:
        version: {type: string}
        models: {type: array, items: {$ref: '#/components/schemas/Model'}}
        device: {type: string}
        precision: {type: string}
        kernels: {type: string}
        threads: {$ref: '#/components/schemas/Count'}
        workers: {$ref: '#/components/schemas/Count'}
        limits: {$ref: '#/components/schemas/Limits'}
    Model:
      type: object
      required: [name, kind, encoder, licence, width, layers, max_tokens]
      properties:
        name: {type: string}
        kind: {type: string, enum: [choice, policy]}
        encoder: {type: string}
        licence: {type: string}
        width: {$ref: '#/components/schemas/Count'}
        layers: {$ref: '#/components/schemas/Count'}
        max_tokens: {$ref: '#/components/schemas/Count'}
        shared_layers: {$ref: '#/components/schemas/Count'}
        graph: {type: string, description: Set for a policy that serves one graph.}
    Limits:
      type: object
      required: [max_body_bytes, max_reply_bytes, max_array_items, max_id_bytes, min_options,
                 max_options, max_choice_tokens, max_question_tokens, max_inline_triples, max_pins,
                 max_answers, max_step_items, max_analyze_bytes, max_analyze_edges, max_queue,
                 max_batch_tokens, request_timeout_seconds]
      properties:
        max_body_bytes: {$ref: '#/components/schemas/Count'}
        max_reply_bytes: {$ref: '#/components/schemas/Count'}
        max_array_items: {$ref: '#/components/schemas/Count'}
        max_id_bytes: {$ref: '#/components/schemas/Count'}
        min_options: {$ref: '#/components/schemas/Count'}
        max_options: {$ref: '#/components/schemas/Count'}
        max_choice_tokens: {$ref: '#/components/schemas/Count'}
        max_question_tokens: {$ref: '#/components/schemas/Count'}
        max_inline_triples: {$ref: '#/components/schemas/Count'}
        max_files: {$ref: '#/components/schemas/Count'}
        max_files_body_bytes: {$ref: '#/components/schemas/Count'}
        max_unpacked_bytes: {$ref: '#/components/schemas/Count'}
        max_file_cache_bytes: {$ref: '#/components/schemas/Count'}
        file_cache_idle_seconds: {$ref: '#/components/schemas/Count'}
        max_pins: {$ref: '#/components/schemas/Count'}
        max_answers: {$ref: '#/components/schemas/Count'}
        max_step_items: {$ref: '#/components/schemas/Count'}
        max_analyze_bytes: {$ref: '#/components/schemas/Count'}
        max_analyze_edges: {$ref: '#/components/schemas/Count'}
        max_influence_units: {$ref: '#/components/schemas/Count'}
        max_prove_bytes: {$ref: '#/components/schemas/Count'}
        max_request_memory_bytes:
          description: The most memory that answering one body may take.
          $ref: '#/components/schemas/Count'
        max_queue: {$ref: '#/components/schemas/Count'}
        max_batch_tokens: {$ref: '#/components/schemas/Count'}
        request_timeout_seconds: {type: number, exclusiveMinimum: 0}
        progress_timeout_seconds: {type: number, minimum: 0}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, enum: [live, ready]}
    Index:
      type: object
      required: [name, version, routes]
      properties:
        name: {const: ergo}
        version: {type: string}
        routes:
          type: array
          items:
            type: object
            required: [method, path, summary]
            properties:
              method: {type: string}
              path: {type: string}
              summary: {type: string}
