//! The words of Go.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect {
    name: "go",
    keywords: "_ break case chan const continue default defer else fallthrough for func go goto if \
        import interface map package range return select struct switch type var",
    hooks: "Accept/0 Addr/0 As/1 Close/0 CloseNotify/0 Deadline/0 Done/0 Err/0 Error/0 Flush/0 \
        Format/2 GoString/0 GobDecode/1 GobEncode/0 Header/0 Hijack/0 Is/1 Len/0 Less/2 Lock/0 \
        MarshalBinary/0 MarshalJSON/0 MarshalText/0 MarshalXML/2 MarshalYAML/0 Open/1 Pop/0 Push/1 \
        Push/2 Read/1 ReadAt/2 ReadByte/0 ReadDir/1 ReadFrom/1 ReadRune/0 Readdir/1 RoundTrip/1 \
        Scan/1 Seek/2 ServeHTTP/2 Set/1 Stat/0 String/0 Swap/2 Temporary/0 Timeout/0 Unlock/0 \
        UnmarshalBinary/1 UnmarshalJSON/1 UnmarshalText/1 UnmarshalXML/2 UnmarshalYAML/1 Unwrap/0 \
        Value/0 Value/1 Write/1 WriteAt/2 WriteByte/1 WriteHeader/1 WriteString/1 WriteTo/1",
    markers: "any comparable",
    entries: "init main",
    ..Dialect::PLAIN
};
