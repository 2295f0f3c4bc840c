<?php

$text = "Cafe\u{301} 👨‍👩‍👧 STRASSE";
echo json_encode([
    Normalizer::normalize($text), normalizer_is_normalized($text), Normalizer::normalize('ﬁ', Normalizer::NFKD), Normalizer::normalize("\xff"),
    grapheme_strlen($text), grapheme_substr($text, 3, 3), grapheme_strpos($text, 'é'), grapheme_stripos($text, 'str'), grapheme_extract($text, 4),
    idn_to_ascii('bücher.example'), idn_to_utf8('xn--bcher-kva.example'), idn_to_ascii('-a.example'),
    Locale::canonicalize('EN-latn-us'), Locale::getRegion('de_CH'), Locale::getPrimaryLanguage('sr-Cyrl'),
]), "\n";

foreach (['en_US', 'de_DE', 'fr_FR', 'hi_IN', 'ar_EG'] as $locale) {
    $formatter = new NumberFormatter($locale, NumberFormatter::DECIMAL);
    $shown = array_map($formatter->format(...), [0, -1234567.8915, 0.0005, 0.25, 1000, PHP_INT_MAX]);
    echo json_encode([$shown, $formatter->parse($shown[1]), $formatter->getPattern()], JSON_UNESCAPED_UNICODE), "\n";
}
foreach (['#,##0.00', '000', "#0.0%", "'#'0;(0)", '#,##,###'] as $pattern) {
    $formatter = new NumberFormatter('en', NumberFormatter::PATTERN_DECIMAL, $pattern);
    echo json_encode(array_map($formatter->format(...), [0, 2.5, -1234567.125])), "\n";
}
$formatter->setAttribute(NumberFormatter::FRACTION_DIGITS, 2);
$formatter->setSymbol(NumberFormatter::DECIMAL_SEPARATOR_SYMBOL, '·');
echo $formatter->format(12345), "\n";
