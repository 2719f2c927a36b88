"""The standard packages that their name alone gives away, where a file's imports are out of sight."""

_PATHS = """
    archive/tar archive/zip bufio bytes compress/bzip2 compress/flate compress/gzip compress/zlib container/heap
    context crypto crypto/aes crypto/cipher crypto/ecdsa crypto/ed25519 crypto/elliptic crypto/hmac crypto/md5
    crypto/rsa crypto/sha1 crypto/sha256 crypto/sha512 crypto/subtle crypto/tls crypto/x509 crypto/x509/pkix
    database/sql embed encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv encoding/gob
    encoding/hex encoding/json encoding/pem encoding/xml expvar flag fmt hash/crc32 hash/crc64 hash/fnv html io io/fs
    io/ioutil iter log/slog maps math math/big math/bits mime mime/multipart net net/http net/http/httptest
    net/http/httputil net/netip net/smtp net/textproto os os/exec os/signal path/filepath reflect regexp slices sort
    strconv strings sync sync/atomic syscall testing testing/fstest text/tabwriter time unicode unicode/utf16
    unicode/utf8 unsafe
"""

STANDARD_BY_NAME = {path.rpartition("/")[2]: path for path in _PATHS.split()}
"""Import paths by package name.

Left out are names that two standard packages share, such as `rand`; those of many other packages, such as `errors`,
`log` and `runtime`; and those of many variables, such as `url`, `path` and `list`.
"""
