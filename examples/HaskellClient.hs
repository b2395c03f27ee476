-- Runs a kernel through Haskell's foreign function interface.
--
--     ghc -threaded HaskellClient.hs -lOpenCL
--
-- -threaded lets OpenCL call back from its own threads.
{-# LANGUAGE CPP #-}
module Main (main) where

import Control.Concurrent.MVar (newEmptyMVar, putMVar, takeMVar)
import Control.Monad (unless)
import Foreign
import Foreign.C
import System.Exit (die)

-- OpenCL uses stdcall on 32-bit Windows. There, ccall fails to link with an import library, whose names end in @N, and
-- corrupts the stack when linked directly to the DLL. Every other platform has only the C convention.
#if defined(mingw32_HOST_OS) && defined(i386_HOST_ARCH)
#define CL_API_CALL stdcall
#else
#define CL_API_CALL ccall
#endif

type Handle = Ptr ()
type Status = Int32
type EventCallback = Handle -> Status -> Ptr () -> IO ()

-- GHC derives @N from these types, so they must be exact: a cl_bitfield is a Word64 on every platform.
foreign import CL_API_CALL clGetPlatformIDs :: Word32 -> Ptr Handle -> Ptr Word32 -> IO Status
foreign import CL_API_CALL clGetPlatformInfo :: Handle -> Word32 -> CSize -> CString -> Ptr CSize -> IO Status
foreign import CL_API_CALL clGetDeviceIDs :: Handle -> Word64 -> Word32 -> Ptr Handle -> Ptr Word32 -> IO Status
foreign import CL_API_CALL clCreateContext
  :: Ptr IntPtr -> Word32 -> Ptr Handle -> FunPtr () -> Ptr () -> Ptr Status -> IO Handle
foreign import CL_API_CALL clCreateCommandQueueWithProperties
  :: Handle -> Handle -> Ptr Word64 -> Ptr Status -> IO Handle
foreign import CL_API_CALL clCreateProgramWithSource
  :: Handle -> Word32 -> Ptr CString -> Ptr CSize -> Ptr Status -> IO Handle
foreign import CL_API_CALL clBuildProgram
  :: Handle -> Word32 -> Ptr Handle -> CString -> FunPtr () -> Ptr () -> IO Status
foreign import CL_API_CALL clCreateKernel :: Handle -> CString -> Ptr Status -> IO Handle
foreign import CL_API_CALL clCreateBuffer :: Handle -> Word64 -> CSize -> Ptr () -> Ptr Status -> IO Handle
foreign import CL_API_CALL clSetKernelArg :: Handle -> Word32 -> CSize -> Ptr a -> IO Status
foreign import CL_API_CALL clEnqueueNDRangeKernel
  :: Handle -> Handle -> Word32 -> Ptr CSize -> Ptr CSize -> Ptr CSize -> Word32 -> Ptr Handle -> Ptr Handle
  -> IO Status
foreign import CL_API_CALL clEnqueueReadBuffer
  :: Handle -> Handle -> Word32 -> CSize -> CSize -> Ptr a -> Word32 -> Ptr Handle -> Ptr Handle -> IO Status
foreign import CL_API_CALL clSetEventCallback :: Handle -> Status -> FunPtr EventCallback -> Ptr () -> IO Status
foreign import CL_API_CALL clFlush :: Handle -> IO Status

-- Callbacks have the same convention.
foreign import CL_API_CALL "wrapper" wrapEventCallback :: EventCallback -> IO (FunPtr EventCallback)

clPlatformName :: Word32
clPlatformName = 0x0902

clDeviceTypeDefault, clMemReadWrite :: Word64
clDeviceTypeDefault = 1
clMemReadWrite = 1

clComplete :: Status
clComplete = 0

check :: String -> IO Status -> IO ()
check what call = do
  status <- call
  unless (status == 0) $ die (what ++ " failed with OpenCL error " ++ show status)

-- | For a function that returns its status, and writes its result through a pointer.
query :: Storable a => String -> (Ptr a -> IO Status) -> IO a
query what call = alloca $ \result -> check what (call result) >> peek result

-- | For a function that returns its result, and writes its status through a pointer.
create :: String -> (Ptr Status -> IO Handle) -> IO Handle
create what call = alloca $ \status -> call status <* check what (peek status)

buildKernel :: Handle -> String -> String -> IO Handle
buildKernel context source name = do
  program <- withCString source $ \text -> with text $ \texts ->
    create "clCreateProgramWithSource" $ clCreateProgramWithSource context 1 texts nullPtr
  check "clBuildProgram" $ clBuildProgram program 0 nullPtr nullPtr nullFunPtr nullPtr
  withCString name $ create "clCreateKernel" . clCreateKernel program

-- | Waits for an event by way of a callback.
await :: Handle -> Handle -> IO ()
await queue event = do
  done <- newEmptyMVar
  callback <- wrapEventCallback $ \_ status _ -> putMVar done status
  check "clSetEventCallback" $ clSetEventCallback event clComplete callback nullPtr
  check "clFlush" $ clFlush queue
  check "the command" $ takeMVar done

main :: IO ()
main = do
  platform <- query "finding a platform" $ \found -> clGetPlatformIDs 1 found nullPtr
  allocaBytes 256 $ \name -> do
    check "clGetPlatformInfo" $ clGetPlatformInfo platform clPlatformName 256 name nullPtr
    peekCString name >>= putStrLn . ("Platform: " ++)
  device <- query "finding a device" $ \found -> clGetDeviceIDs platform clDeviceTypeDefault 1 found nullPtr
  context <- with device $ \devices -> create "clCreateContext" $ clCreateContext nullPtr 1 devices nullFunPtr nullPtr
  queue <- create "making a queue" $ clCreateCommandQueueWithProperties context device nullPtr
  let source = "kernel void cube(global long* out) { long i = get_global_id(0); out[i] = i * i * i; }"
  kernel <- buildKernel context source "cube"

  let expected = [i * i * i | i <- [0 .. 9999]] :: [Int64]
      count = length expected
      bytes = fromIntegral (count * sizeOf (0 :: Int64))
  buffer <- create "clCreateBuffer" $ clCreateBuffer context clMemReadWrite bytes nullPtr
  check "clSetKernelArg" $ with buffer $ clSetKernelArg kernel 0 (fromIntegral (sizeOf buffer))
  check "the launch" $ with (fromIntegral count) $ \size ->
    clEnqueueNDRangeKernel queue kernel 1 nullPtr size nullPtr 0 nullPtr nullPtr
  cubes <- allocaArray count $ \host -> do
    query "clEnqueueReadBuffer" (clEnqueueReadBuffer queue buffer 0 0 bytes host 0 nullPtr) >>= await queue
    peekArray count host

  unless (cubes == expected) $ die "Result:   values differ from the host's"
  putStrLn ("Result:   all " ++ show count ++ " values match the host's")
