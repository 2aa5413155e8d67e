#include "fields/grok_expansion.hpp"

namespace harrow::fields {

// The formats of whole lines use plain class runs where a stricter definition would add nothing,
// since those stay on the fastest matcher.
const char* const kBuiltInDefinitions = R"grok(
# Text
WORD          \b\w+\b
NOTSPACE      \S+
SPACE         \s*
DATA          .*?
GREEDYDATA    .*
QUOTEDSTRING  "[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'
QS            %{QUOTEDSTRING}
USERNAME      [-.\w]+
USER          %{USERNAME}
UUID          [[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}
LOGLEVEL      (?i:trace|debug|info(?:rmation)?|notice|warn(?:ing)?|err(?:or)?|crit(?:ical)?|alert|severe|fatal|emerg(?:ency)?)

# Numbers
INT           [-+]?[0-9]+
NONNEGINT     \b[0-9]+\b
POSINT        \b[1-9][0-9]*\b
BASE10NUM     [-+]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
NUMBER        %{BASE10NUM}
BASE16NUM     [-+]?(?:0[xX])?[[:xdigit:]]+
BASE16FLOAT   [-+]?(?:0[xX])?(?:[[:xdigit:]]+(?:\.[[:xdigit:]]*)?|\.[[:xdigit:]]+)

# Addresses
IPV4OCTET     25[0-5]|2[0-4][0-9]|[01]?[0-9]{1,2}
IPV4          \b%{IPV4OCTET}(?:\.%{IPV4OCTET}){3}\b
IPV6PART      [[:xdigit:]]{1,4}
IPV6FULL      \b(?:%{IPV6PART}:){6}(?:%{IPV4}|%{IPV6PART}:%{IPV6PART}\b)
IPV6SHORT     (?:\b(?:%{IPV6PART}:){1,7}|\B:):(?:(?:%{IPV6PART}:){0,6}(?:%{IPV4}|%{IPV6PART}\b)|\B)
IPV6          (?:%{IPV6FULL}|%{IPV6SHORT})(?:%\w+)?
IP            %{IPV4}|%{IPV6}
HOSTNAME      \b[[:alnum:]][-_[:alnum:]]*(?:\.[[:alnum:]][-_[:alnum:]]*)*
IPORHOST      %{IPV6}|%{HOSTNAME}
HOSTPORT      %{IPORHOST}:%{POSINT}
MAC           \b(?:[[:xdigit:]]{2}(?:[-:][[:xdigit:]]{2}){5}|[[:xdigit:]]{4}(?:\.[[:xdigit:]]{4}){2})\b
COMMONMAC     \b[[:xdigit:]]{2}(?::[[:xdigit:]]{2}){5}\b
WINDOWSMAC    \b[[:xdigit:]]{2}(?:-[[:xdigit:]]{2}){5}\b
CISCOMAC      \b[[:xdigit:]]{4}(?:\.[[:xdigit:]]{4}){2}\b
EMAILLOCALPART  [-+.%'\w]+
EMAILADDRESS  %{EMAILLOCALPART}@%{HOSTNAME}

# Paths and URIs
UNIXPATH      /[-+.,:=@%~$!/\w]*
WINPATH       (?:\b[[:alpha:]]:|\\)(?:\\[^\\/:*?"<>|\r\n]*)+
PATH          %{UNIXPATH}|%{WINPATH}
URIPROTO      [[:alpha:]][-+.[:alnum:]]*
URIHOST       (?:\[%{IPV6}\]|%{HOSTNAME})(?::[0-9]+)?
URIPATH       /[^\s?#"<>]*
URIPARAM      \?[^\s"<>]*
URIPATHPARAM  %{URIPATH}%{URIPARAM}?
URI           %{URIPROTO}://(?:[^\s/@]+@)?%{URIHOST}?(?:[/?#][^\s"<>]*)?
URN           \b(?i:urn):[[:alnum:]][-[:alnum:]]{0,31}:[-._~%!$&'()*+,;=:@/?#[:alnum:]]+
TTY           /dev/(?:pts/|tty[[:alpha:]]*)[0-9]+

# Dates and times
YEAR          [0-9]{4}|[0-9]{2}
MONTH         \b(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b
MONTHNUM      1[0-2]|0?[1-9]
MONTHNUM2     1[0-2]|0[1-9]
MONTHDAY      3[01]|[12][0-9]|0?[1-9]
DAY           \b(?i:mon(?:day)?|tue(?:sday)?|wed(?:nesday)?|thu(?:rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)\b
HOUR          2[0-3]|[01]?[0-9]
MINUTE        [0-5][0-9]
SECOND        (?:60|[0-5]?[0-9])(?:[.,][0-9]+)?
TIME          %{HOUR}:%{MINUTE}(?::%{SECOND})?
TZ            \b[A-Z]{1,3}T\b|\bUTC\b
DATE_US       %{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}
DATE_EU       %{MONTHDAY}[-./]%{MONTHNUM}[-./]%{YEAR}
DATE          %{DATE_US}|%{DATE_EU}
DATESTAMP     %{DATE}[- ]%{TIME}
DATESTAMP_RFC822    %{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}
DATESTAMP_RFC2822   %{DAY}, +%{MONTHDAY} %{MONTH} %{YEAR} %{TIME} (?:%{ISO8601_TIMEZONE}|%{TZ})
DATESTAMP_OTHER     %{DAY} %{MONTH} +%{MONTHDAY} %{TIME} %{TZ} %{YEAR}
DATESTAMP_EVENTLOG  %{YEAR}%{MONTHNUM2}(?:3[01]|[12][0-9]|0[1-9])(?:2[0-3]|[01][0-9])%{MINUTE}%{SECOND}
ISO8601_SECOND     %{SECOND}
ISO8601_TIMEZONE   Z|[-+][0-9]{2}(?::?[0-9]{2})?
TIMESTAMP_ISO8601  [0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:?[0-9]{2}(?::?[0-9]{2}(?:[.,][0-9]+)?)?%{ISO8601_TIMEZONE}?
HTTPDATE           [0-9]{1,2}/[[:alpha:]]{3}/[0-9]{4}:[0-9]{2}:[0-9]{2}:[0-9]{2} [-+][0-9]{4}
SYSLOGTIMESTAMP    [[:alpha:]]{3} +[0-9]{1,2} [0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?

# Web servers' logs
HTTPDUSER          \S+
# A name may have spaces, but no lone dash: that is a field, in a line with more before the client.
HTTPDNAME          %{HTTPDUSER}|-?[^\s-]\S*(?: -?[^\s\[-]\S*)+
HTTPDREQUEST       (?<verb>[A-Z]+) (?<request>[^\s"\\]*(?:\\.[^\s"\\]*)*)(?: HTTP/(?<httpversion>[0-9.]+))?|(?<rawrequest>%{HTTPDESCAPED})
HTTPDESCAPED       [^"\\]*(?:\\.[^"\\]*)*
COMMONAPACHELOG    (?<clientip>\S+) %{HTTPDUSER:ident} %{HTTPDNAME:auth} \[%{HTTPDATE:timestamp}\] "%{HTTPDREQUEST}" (?<response>[0-9]{3}) (?:(?<bytes>[0-9]+)|-)
COMBINEDAPACHELOG  %{COMMONAPACHELOG} "%{HTTPDESCAPED:referrer}" "%{HTTPDESCAPED:agent}"
HTTPD_COMMONLOG    %{COMMONAPACHELOG}
HTTPD_COMBINEDLOG  %{COMBINEDAPACHELOG}

# Java
JAVACLASS  [$_[:alpha:]][$\w]*(?:\.[$_[:alpha:]][$\w]*)*

# Syslog
PROG            [^\s\[\]:]+
SYSLOGPROG      %{PROG:program}(?:\[(?<pid>[0-9]+)\])?
SYSLOGHOST      \S+
SYSLOGFACILITY  <(?<facility>[0-9]+)\.(?<priority>[0-9]+)>
SYSLOGORIGIN    (?:%{SYSLOGFACILITY} )?%{SYSLOGHOST:logsource}
SYSLOGBASE      %{SYSLOGTIMESTAMP:timestamp} %{SYSLOGORIGIN} %{SYSLOGPROG}:
SYSLOGLINE      (?<timestamp>%{SYSLOGTIMESTAMP}|%{TIMESTAMP_ISO8601}) %{SYSLOGORIGIN} (?:%{SYSLOGPROG}: ?)?%{GREEDYDATA:message}
)grok";

}  // namespace harrow::fields
