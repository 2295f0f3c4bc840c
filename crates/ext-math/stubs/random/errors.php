<?php

// @extension random

namespace Random;

class RandomError extends \Error
{
}

class BrokenRandomEngineError extends \Random\RandomError
{
}

class RandomException extends \Exception
{
}

