package secret

// Glimpse is how many characters of a credential may be shown. So few only tell which one it is.
const Glimpse = 12
