<?php

namespace Uri;

enum UriComparisonMode
{
    case IncludeFragment;
    case ExcludeFragment;
}

class UriException extends \Exception
{
}

class UriError extends \Error
{
}

class InvalidUriException extends \Uri\UriException
{
}

