//! The words that stand near credentials without being one.

/// Lower-case words with spaces between them.
pub(super) struct Words(pub &'static str);

impl Words {
    pub fn has(&self, word: &str) -> bool {
        self.0.split(' ').any(|own| own.eq_ignore_ascii_case(word))
    }
}

/// One of these makes a phrase a message or a hint.
pub(super) const MESSAGE_WORDS: Words = Words(
    "accepted again allowed already attempt attempts authentication bad blank cannot change changed character \
     characters chars choose click contain contains copied copy could create created denied digit digits disabled does \
     empty enabled enter error exceeded expected expire expired expires fail failed failure forgot forgotten found \
     generate generated hidden hide illegal incorrect invalid least letter letters login malformed mandatory match \
     matches maximum minimum mismatch missing must needed optional permission please prompt provide provided refused \
     regenerate rejected repeat require required requires reset retry retype reveal revoked should show sorry specified \
     strength success successful successfully too unable unauthorized unchanged unexpected unknown unset unsupported \
     update updated used valid verified verify warning weak wrong",
);

/// A phrase that is half these is a sentence too.
pub(super) const COMMON_WORDS: Words = Words(
    "a above account active ago all an and any are argument as at auth be been below but by can confirm current database \
     day days do done edit encrypted field flag for from given good has hashed have if in instead is it its long medium more my n \
     na never no not of off ok old on only opaque option or parameter plain same saved secure see sensitive server set short strong supplied \
     than that the this to use user username value was when which will with yes you",
);

/// Types, keywords, algorithms and units.
pub(super) const CODE_WORDS: Words = Words(
    "aes any argon array async auto await base bcrypt bit bits blob bool boolean box buffer byte bytes char class config \
     const control cow days def default dict edit element encoder entry f fa false field float fn func function hash \
     hashed hex hours hs i id input int integer interface kb lambda list map mb md min mins ms nil new none null number \
     oauth object option pbkdf prop provider ref return rs rsa schema scrypt self sha state str string text this tls true \
     type typeof u uint undefined utf v var varchar vec void wpa",
);

/// One of these shows that the reader is to put a value in.
pub(super) const PLACEHOLDER_WORDS: Words =
    Words("changeme dummy example here insert masked omitted paste placeholder redacted removed replace tbd todo your");

/// After a credential's name, these speak of something else: `secretName`, `PASSWORD_FILE`, "Token expires".
pub(super) const ASPECT_WORDS: Words = Words(
    "address algorithm alias arn at by class count description digest dir encoder endpoint error expiration \
     expire expires expiry field file fingerprint format hash header hint host id ids issuer label last len length \
     lifetime limit location max message method min mode name names param path pattern placeholder policy port prefix \
     prompt provider ref regex rule rules size strength text thumbprint timeout title ttl type uri url usage used \
     user username version",
);

/// Names of random strings that are public.
pub(super) const ID_WORDS: Words = Words("checksum cid cursor digest etag fingerprint hash id integrity nonce sha uid");

pub(super) const FILE_EXTENSIONS: Words = Words(
    "c cfg conf cpp crt cs css csv db env go h html ini java jks jpg js json jsx key kt log md p12 pdf pem pfx php png pub \
     py rb rs sh sql svg toml ts tsx txt vue xml yaml yml zip",
);
