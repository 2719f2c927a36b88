# Idioms that seedbook explains at the lines that use them. The manual's reference describes the format.
# A pattern that starts with plain text is far quicker to search for than one that starts with a class or \b.

# Go

- name: Struct tag
  pattern: '`(?<=[ \t]`)(?<![=:,+] `)(?<!return `)\w+:"[^`\n]*"`(?![ \t]*[,)+])'
  in: string
  basic: true
  text: Metadata that libraries read by reflection. Each `key:"value"` pair speaks to one library.
- name: omitempty
  pattern: ':"(?:(?<=json:")|(?<=yaml:"))[^"\n]*,omitempty[,"]'
  in: string
  basic: true
  text: The field is left out of the encoded form when it is nil, zero or empty. encoding/json never leaves out a struct.
- name: Protobuf tag
  pattern: 'protobuf:"\w+,\d+'
  in: string
  basic: true
  text: Gives the wire type and the field number. The number identifies the field on the wire, so it must never change.
- name: Interface assertion
  pattern: 'var _ +[\w.]+(?:\[[^\]\n]*\])? += (?:&|\(\*|new\(|[\w.]+(?:\{|\(nil\)))'
  basic: true
  text: Stores nothing. It makes the compiler check that the value on the right implements the interface.
- name: Blank import
  pattern: '_(?<!\w_) "(?!embed"|unsafe")[\w./-]+"'
  basic: true
  text: Imported only for what the package does as it initialises, such as registering a driver.
- name: Build constraint
  pattern: '//go:build |// \+build '
  in: comment
  basic: true
  text: The file is compiled only where this condition on the platform and build tags holds.
- name: go:generate
  pattern: '//go:generate '
  in: comment
  basic: true
  text: A command that `go generate` runs. `go build` does not run it.
- name: go:embed
  pattern: '//go:embed '
  in: comment
  basic: true
  text: The compiler puts the named files into the variable below.
- name: Generated file
  pattern: 'Code generated .{0,200}DO NOT EDIT'
  in: comment
  text: A tool wrote this file and will overwrite it. Review the tool's input instead.
- name: Deprecation notice
  pattern: '// Deprecated: '
  in: comment
  basic: true
  text: Editors and linters warn about uses of a name whose comment has this paragraph.
- name: iota
  pattern: 'iota\b(?<!\wiota)'
  basic: true
  text: Counts the specs of a const block from 0. A line with no value repeats the expression above it.
- name: defer
  pattern: 'defer (?<!\wdefer )'
  basic: true
  text: The call runs when the function returns, the last deferred first. Its arguments are evaluated here.
- name: Goroutine
  pattern: 'go (?<![\w.]go )(?:func\(|[\w.]+\()'
  basic: true
  text: The call runs concurrently. The caller does not wait for it, and its results are dropped.
- name: select
  pattern: 'select (?<!\wselect )\{(?!\})'
  basic: true
  text: Waits until one of its channel operations can proceed. With a `default` case it does not wait.
- name: Type switch
  pattern: '\.\(type\)'
  basic: true
  text: Branches on the concrete type that an interface value holds.
- name: recover
  pattern: 'recover\(\)(?<![\w.]recover\(\))'
  basic: true
  text: Called in a deferred function, it stops a panic and returns its value. It returns nil if there is none.
- name: Set as a map
  pattern: 'map\[[\w.*]+\]struct\{\}'
  basic: true
  text: An empty struct takes no memory, so only the keys matter.
- name: Signal channel
  pattern: 'chan struct\{\}(?!(?<=make\(chan struct\{\}),)'
  basic: true
  text: Carries no data. Closing it wakes every goroutine that waits on it.
- name: Error wrapping
  pattern: 'fmt\.Errorf\("[^"\n]{0,200}(?<!%)%w'
  basic: true
  text: '`%w` keeps the cause inside the new error, where `errors.Is` and `errors.As` can find it.'
- name: Context cancellation
  pattern: '<-\w*[cC]tx\.Done\(\)'
  basic: true
  text: This channel closes when the context is cancelled or its deadline passes.
- name: sync.Once
  pattern: 'sync\.Once\b'
  basic: true
  text: Runs its function once, however many goroutines ask. The others wait until it has returned.
- name: sync.WaitGroup
  pattern: 'sync\.WaitGroup\b'
  basic: true
  text: Counts running tasks. `Wait` blocks until the count is back at zero.
- name: sync.RWMutex
  pattern: 'sync\.RWMutex\b'
  basic: true
  text: A lock that many readers or one writer may hold.
- name: init function
  pattern: 'func init\(\)'
  basic: true
  text: Runs once, after the package's variables are set and before `main`. Nothing can call it.
- name: Subtest
  pattern: 't\.Run\((?<!\wt\.Run\()'
  basic: true
  text: Runs a case under its own name, so that it fails, and can be run, by itself.
- name: Test helper
  pattern: '\.Helper\(\)(?:(?<=\b[tbf]\.Helper\(\))|(?<=\btb\.Helper\(\)))'
  basic: true
  text: Failures are reported at the caller's line rather than inside this function.

# Kubernetes

- name: +optional
  pattern: '// \+optional\b'
  in: comment
  text: A marker for Kubernetes' code generators. The API schema will not list this field as required.
- name: Generator marker
  pattern: '// \+(?:k8s:|kubebuilder:|genclient|listType|listMapKey|patch(?:Strategy|MergeKey)|enum\b)'
  in: comment
  text: A comment that starts with `+` is input to code generators, so changing it can change the API.
- name: Deep copy
  pattern: 'func \(in \*?\w+\) DeepCopy(?:Into|Object)?\('
  text: Also copies what the fields point to. Cached API objects are shared, so code changes only a copy.
- name: Shadowed in and out
  pattern: 'in, out := &in\.'
  text: Inside this block, `in` and `out` point at the field instead of the whole object.
- name: Lister
  pattern: 'listers?\.\w*Lister\b'
  text: Reads objects from an informer's local cache, with no call to the API server. They may be stale, and must not be changed.
- name: Informer
  pattern: 'informers?\.\w*Informer\b|cache\.Shared(?:Index)?Informer\b'
  text: Lists and then watches one kind of object, keeps a local cache of them, and calls handlers when they change.
- name: InformerSynced
  pattern: 'cache\.(?:InformerSynced|WaitFor(?:Named)?CacheSync)\b'
  text: Tells whether an informer's cache has had its first full list. Controllers wait for that before they start work.
- name: Work queue
  pattern: 'workqueue\.(?:New\w*|\w*Interface)\b(?<!RateLimiter)'
  text: Holds the keys of objects to process. A key added twice is queued once, and no two workers get it at the same time.
- name: Rate-limited retry
  pattern: '\.AddRateLimited\('
  text: Puts the key back on the queue after a delay, which by default grows with each failure until `Forget` is called.
- name: Owner reference
  pattern: 'OwnerReference\b'
  text: Points from an object to its owner, for garbage collection. At most one of an object's owners is marked as its controller.
- name: TypeMeta and ObjectMeta
  pattern: 'v1\.(?:Type|Object)Meta\b'
  text: What every API object has. `TypeMeta` is its kind and API version, `ObjectMeta` its name, namespace, labels and so on.
- name: Field error
  pattern: 'field\.(?:Required|Invalid|Forbidden|NotSupported|Duplicate)\(|field\.ErrorList\b'
  text: Validation collects every error, each with the path of its field, rather than stopping at the first.
- name: Retry on conflict
  pattern: 'retry\.RetryOnConflict\('
  text: Runs the update again if someone else wrote the object first. Each try must start from a fresh copy.
- name: Feature gate
  pattern: 'FeatureGate\.Enabled\('
  text: Asks whether a feature is on in this process, as set by its default or by `--feature-gates`.
- name: Reconcile
  pattern: '\) Reconcile\(.{0,80}(?:ctrl|reconcile)\.Request'
  text: Is told which object to look at, not what changed. It must be safe to run again at any time.
- name: OpenAPI schema
  pattern: 'SchemaProps: +spec\.SchemaProps\{(?=(?:\n.*){1,12}?(?:Format: +"",|Ref: +ref\())'
  kind: generated code
  text: The form in which openapi-gen writes out a Go type. Its descriptions come from that type's comments.
